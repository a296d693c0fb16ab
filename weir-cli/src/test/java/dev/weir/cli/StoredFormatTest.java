package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.journal.TableStatistics;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.core.sql.Sql;
import dev.weir.lake.upkeep.CatalogRepair;
import dev.weir.pipeline.fixture.LakeDamage;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.fixture.ReleaseAnswers;
import dev.weir.pipeline.fixture.SelectiveProject;
import dev.weir.pipeline.fixture.StockIceberg;
import dev.weir.testkit.CatalogRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.parquet.format.ConvertedType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens a lake that {@link StoredLake} wrote in format version 1. If this fails, users' lakes fail
 * too: add a migration, and leave the fixture as it is.
 */
class StoredFormatTest {
  private PipelineProject project;

  @BeforeEach
  void unpack(@TempDir Path folder) throws IOException {
    project = new PipelineProject(folder);
    unpack(project);
  }

  static void unpack(PipelineProject project) throws IOException {
    unzip(project);
    project.relocate().exits(0);
  }

  @Test
  @Tag("slow")
  void isVerifiedAsFarAsItCanBeAndThenWholly(@TempDir Path folder) throws IOException {
    assertThat(project.verify().exits(0).value().unchecked()).isEmpty();

    project = new PipelineProject(folder);
    unzip(project);
    Map<Path, Integer> before = project.files("lake");
    project.verify().exits(0).says("without a checksum");
    assertThat(project.files("lake")).isEqualTo(before);

    List<Path> cut = new ArrayList<>();
    for (String kind :
        List.of("raw/clicks/.*kafka", "tables/orders/data/.*", "tables/prices/.*-m0.avro")) {
      Path file =
          before.keySet().stream()
              .sorted()
              .filter(its -> its.toString().matches(".*/" + kind))
              .findFirst()
              .orElseThrow();
      cut.add(LakeDamage.harm(file, LakeDamage.Harm.LAST_BYTE_CUT, new Random(1)).file());
    }
    assertThat(project.verify().exits(1).value().damage())
        .extracting(damage -> folder.resolve("lake/" + damage.file()))
        .isEqualTo(cut);
  }

  /** Leaves the lake in format 1, with the paths of the place where it was written. */
  static void unzip(ProjectFolder project) throws IOException {
    try (ZipInputStream zip =
        new ZipInputStream(
            StoredFormatTest.class.getResourceAsStream("lake-format-1.zip"), UTF_8)) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        project.write(entry.getName(), zip.readAllBytes());
      }
    }
  }

  @Test
  void opensWhole() {
    String[] answers = project.read(StoredLake.ANSWERS).split("\n\n(?!$)", -1);
    assertThat(answers).hasSize(47);
    for (String answer : answers) {
      List<String> lines = answer.strip().lines().toList();
      long release = Long.parseLong(lines.get(0).substring(StoredLake.RELEASE.length()));
      assertThat(String.join("\n", project.rows(lines.get(1), release)))
          .as("%s %s", lines.get(0), lines.get(1))
          .isEqualTo(String.join("\n", lines.subList(2, lines.size())));
    }
    assertThat(StockIceberg.records(project, "tables.orders", 3)).isEqualTo(4);
    project.status().exits(1).says("inbox/4/orders.csv", "blocked");
    project.failingRows("orders", "amount_between").exits(0).says("-1.00");
    project
        .replayDryRun("customers", "prices", "clicks", "stock")
        .exits(1)
        .says("passed customers inbox/1/", "passed prices", "passed clicks", "passed stock");
    project.writeDocs(TableStatistics.Effort.WHOLE).exits(0);
    assertThat(project.docs()).contains("inbox/1/orders.csv").doesNotContain("@example.com");
  }

  @Test
  void catalogCanBeLostOnceTheLakeIsMigrated() throws IOException {
    Map<String, List<String>> rows = CatalogRows.of(project.catalogUrl());
    Files.delete(project.root().resolve("lake/catalog.db"));
    project.status().exits(3).says("weir verify --repair");

    CatalogRepair.execute(project.settings());

    assertThat(CatalogRows.of(project.catalogUrl())).isEqualTo(rows);
    takesFurtherDeliveries();
    assertThat(CatalogRepair.check(project.settings()).findings()).isEmpty();
  }

  @Test
  void isNotStaleMerelyByTheUpgrade() throws IOException {
    for (String table : List.of("clicks", "stock")) {
      Files.delete(project.root().resolve("tables/" + table + ".yml"));
    }
    String[] tables = {"orders", "customers", "prices", "revenue", "hub_customer", "people"};
    assertThat(project.status(tables).exits(1).out()).doesNotContain("stale");
    project.run().exits(1).says("No table changed");
    assertThat(project.status(tables).exits(1).out()).doesNotContain("stale");
  }

  @Test
  void takesFurtherDeliveries() throws IOException {
    // Their servers are gone.
    for (String table : List.of("clicks", "stock")) {
      Files.delete(project.root().resolve("tables/" + table + ".yml"));
    }
    List<String> people = project.rows("select record_id, entity_id from people order by all");
    StoredLake.orders(project, 4, "7,1,1.00,2026-01-04");
    StoredLake.customers(
        project, 4, "9,c@example.com,FR,2026-01-04", "2,b@example.com,US,2026-01-02");
    project.run(0);

    assertThat(project.ids()).containsExactly("1", "2", "4", "5", "7");
    assertThat(project.rows("select id, country from customers order by id"))
        .containsExactly("1|DE", "2|KZ", "3|DE", "9|FR");
    assertThat(project.rows("select * from revenue order by all"))
        .containsExactly("DE|11.75", "FR|3.0", "KZ|12.0");
    assertThat(project.rows("select record_id, entity_id from people order by all"))
        .hasSize(4)
        .containsAll(people);
    assertThat(project.rows("select count(*) from hub_customer")).containsExactly("4");

    StoredLake.orders(project, 5, "1,1,1.00,2026-01-05");
    project.run(1).says("id_unique");
    project.rollback(1).exits(0);
    project.clean(1).exits(0);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void filesOfFormatOneLoseTheirAnnotationWhenTheirColumnIsWidened(@TempDir Path temp)
      throws IOException {
    ReleaseAnswers answers = new ReleaseAnswers(temp, "format-1");
    project = answers.project();
    unpack(project);
    for (String table : List.of("clicks", "stock")) {
      Files.delete(project.root().resolve("tables/" + table + ".yml"));
    }
    List<String> before = project.rows("select id, country from customers order by id");
    assertThat(annotations()).contains(ConvertedType.INT_32);
    project.contract(
        "customers", project.read("tables/customers.yml").replaceFirst("\\bint\\b", "bigint"));
    StoredLake.customers(project, 4, "9,c@example.com,FR,2026-01-04");
    StoredLake.orders(project, 4, "7,1,1.00,2026-01-04");
    project.run().exits(0);

    assertThat(annotations()).containsOnlyNulls();
    long latest = project.releases().size();
    answers.expect(
        latest,
        "select id, country from customers {} order by id",
        Sql.concat(before, List.of("9|FR")));
    answers.expect(latest - 1, "select id, country from customers {} order by id", before);
    answers.save();
  }

  private List<ConvertedType> annotations() throws IOException {
    List<ConvertedType> found = new ArrayList<>();
    for (Path file : LakeDamage.files(project, "tables.customers", LakeDamage.Kind.DATA)) {
      found.add(ParquetFooter.read(file).content().getSchema().get(1).getConverted_type());
    }
    return found;
  }

  @Test
  @Tag("slow")
  void dropsTablesAndBringsThemBack() throws IOException {
    SelectiveProject lake = new SelectiveProject(project.root());
    List<String> stock = lake.rows("from stock order by all");
    long before = lake.releases().size();

    lake.remove("clicks", "stock").exits(0);

    lake.sql("from stock").exits(2).says("was dropped");
    assertThat(lake.rows("from stock order by all", before)).isEqualTo(stock);
    lake.rollback(before).exits(0);
    lake.clean(1).exits(0);
    assertThat(lake.rows("from stock order by all")).isNotEmpty().isEqualTo(stock);
  }
}
