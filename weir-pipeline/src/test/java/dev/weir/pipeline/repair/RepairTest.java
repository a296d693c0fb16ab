package dev.weir.pipeline.repair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lake.Lake;
import dev.weir.lake.catalog.ContractStore;
import dev.weir.pipeline.publish.TableDrop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairTest {
  private static final String ORDERS =
      "{from: {files: 'inbox/*/orders.csv', settle: 0}, columns: {id: int, amount: int%s}%s}";
  private static final String DATA = "tables/orders/data/.*";

  @TempDir Path root;
  private final Map<String, String> environment = new HashMap<>();
  private RepairedLake project;

  @BeforeEach
  void start() {
    project = new RepairedLake(root, environment);
    project.contract("orders", ORDERS.formatted("", ""));
  }

  private void load(int night, String... rows) {
    project.deliver(
        night,
        "orders",
        Stream.concat(Stream.of("id,amount"), Stream.of(rows)).toArray(String[]::new));
    project.run(0);
  }

  @Test
  void filesComeBackUnderTheContractsThatMadeThem() {
    project.contract("orders", ORDERS.formatted(", cents: {type: int, compute: amount * 100}", ""));
    project.contract(
        "total", "from: {sql: 'select sum(cents) as cents, now() as built from orders'}");
    load(1, "1,10");
    project.contract("orders", ORDERS.formatted(", cents: {type: int, compute: amount * 7}", ""));
    load(2, "2,20");
    project.contract("orders", "from: [");

    RepairReport report =
        project.assertRepairs(() -> project.delete("(tables|quarantine)/.*|raw/.*"));

    assertThat(report.release()).isEqualTo(3);
    assertThat(project.rows("select kind, table_name, release from quality.decisions order by 2"))
        .hasSize(2)
        .allMatch(row -> row.startsWith("repair"));
    assertThat(project.repair().release()).isNull();
    project.contract("orders", ORDERS.formatted(", cents: {type: int, compute: amount * 7}", ""));
    load(3, "3,30");
    project.clean(1).exits(0);
    assertThat(project.ids()).containsExactly("1", "2", "3");
  }

  @Test
  @Tag("slow")
  void blocksEndAndProductsCatchUpButNothingNewIsTaken() {
    project.contract(
        "rates", "{from: {files: 'inbox/*/rates.csv', settle: 0}, columns: {rate: int}}");
    project.contract(
        "total", "from: {sql: 'select sum(amount * rate)::int as amount from orders, rates'}");
    project.deliver(1, "rates", "rate", "1");
    load(1, "1,10");
    project.delete(DATA);
    project.deliver(2, "rates", "rate", "2");
    var unused = project.run();
    project.deliver(3, "orders", "id,amount", "3,30");

    assertThat(project.repair().damage()).isEmpty();

    assertThat(project.rows("select amount from total")).containsExactly("30");
    assertThat(project.ids()).containsExactly("1");
    project.status().exits(0);
  }

  @Test
  @Tag("slow")
  void aDeliveryThatTheDamageBlockedWaitsForTheNextRun() {
    load(1, "1,10");
    project.delete(DATA);
    project.deliver(2, "orders", "id,amount", "2,20");
    project.run(3);

    assertThat(project.repair().damage()).isEmpty();

    assertThat(project.states("orders")).containsExactly("published", "pending");
    project.status().exits(0);
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  @Tag("slow")
  void otherRowsAreNeverPassedOffAsTheOriginal() {

    project.contract("draw", "from: {sql: 'select id, random() as luck from orders'}");
    load(1, "1,10");
    project.delete("tables/[^/]+/data/.*");

    RepairReport report = project.repair();

    assertThat(report.damage())
        .singleElement()
        .matches(entry -> entry.outcome().endsWith("weir replay draw"));
    assertThat(project.ids()).containsExactly("1");
    project.readiness().exits(3);
    project.replay("draw").exits(0);
    assertThat(project.repair().lost())
        .singleElement()
        .matches(entry -> entry.releases().equals(List.of(1L, 2L)));
    project.sql("select * from draw", 1L).exits(3);
    project.rollback(1).exits(3);
    project.clean(3).exits(0);
  }

  @Test
  @Tag("slow")
  void aRawCopyComesBackOnlyFromTheSameBytes() {
    load(1, "1,10");
    project.delete("raw/.*");
    project.deliver(1, "orders", "id,amount", "1,11");
    assertThat(project.repair().damage())
        .singleElement()
        .matches(entry -> entry.deliveries().equals(List.of(1L)));

    project.deliver(5, "orders", "id,amount", "1,10");
    assertThat(project.repair().damage()).isEmpty();
  }

  @Test
  @Tag("slow")
  void variablesAreNotKeptAndOtherValuesAreRefused() {
    environment.putAll(Map.of("FACTOR", "3", "SPICE", "pinch-of-it"));
    project = new RepairedLake(root, environment);
    project.write("weir.yml", "macros: {'scaled(x)': 'x * ${env:FACTOR}'}");
    project.write(
        "tables/masked.sql",
        "select md5('${env:SPICE}' || id) as id, scaled(amount) as amount from orders");
    project.contract("masked", "from: {sql_file: masked.sql}");
    load(1, "1,10");
    try (Lake lake = Lake.require(project.settings())) {
      assertThat(new ContractStore(lake.database()).at(1).toString())
          .contains("FACTOR")
          .doesNotContain("pinch-of-it");
    }
    project.write("weir.yml", "");

    project.assertRepairs(() -> project.delete("tables/masked/data/.*"));
    project.delete("tables/masked/data/.*");
    assertThat(
            new RepairedLake(root, Map.of("FACTOR", "4", "SPICE", "pinch-of-it")).repair().damage())
        .hasSize(1);
  }

  @Test
  @Tag("slow")
  void acceptancesCorrectionsFoldersAndDropsAreRepeatedOnPostgres() {
    project.usePostgres();
    project.contract(
        "parts",
        "{from: {files: 'inbox/*/parts/*.csv', delivery: folder, settle: 0}, columns: {id: int}}");
    project.write("inbox/2026-03-01/parts/a.csv", "id\n1\n");
    project.write("inbox/2026-03-01/parts/b.csv", "id\n2\n");
    project.write("inbox/2026-03-01/parts/_SUCCESS", "");
    project.contract(
        "orders",
        ORDERS.formatted("", ", redelivery: replace, checks: [{name: small, holds: amount < 50}]"));
    load(1, "1,10");
    load(1, "1,11");
    project.deliver(2, "orders", "id,amount", "2,99");
    project.run(1);
    project
        .accept(
            project.rows("select delivery from quality.deliveries where state = 'blocked'").get(0))
        .exits(0);
    assertThat(root.resolve("tables/orders.yml").toFile().delete()).isTrue();
    TableDrop.execute(project.settings(), Set.of("orders"), "");
    project.contract(
        "orders",
        ORDERS.formatted(", cents: {type: int, compute: amount * 100}", ", extra_columns: ignore"));
    project.run(0);

    project.assertRepairs(() -> project.delete("[^/]+/[^/]+/data/.*|raw/.*/folder.json"));
  }

  @Test
  @Tag("slow")
  void rowsInAnotherOrderTakeTheFilesPlaceInEveryRelease() throws IOException {
    StringBuilder rows = new StringBuilder("id,amount\n");
    IntStream.range(0, 1_100_000).forEach(id -> rows.append(id + "," + id % 1000 + "\n"));
    project.write("inbox/2026-02-01/orders.csv", rows.toString());
    project.contract(
        "sums",
        "from: {sql: 'select id % 50000 as bucket, sum(amount) as amount from orders group by 1'}");
    load(1, "-1,10");
    load(2, "-2,10");
    String digest =
        "select (select sum(hash(id, amount))::text from orders), (select sum(hash(bucket,"
            + " amount))::text from sums)";
    List<List<String>> before = List.of(project.rows(digest, 1), project.rows(digest, 2));
    Files.delete(
        Collections.max(
            project.stored(DATA), Comparator.comparingLong(file -> file.toFile().length())));
    project.delete("tables/sums/data/.*");

    RepairReport report = project.repair();

    assertThat(report.damage()).isEmpty();
    assertThat(List.of(project.rows(digest, 1), project.rows(digest, 2))).isEqualTo(before);
  }

  @Test
  @Tag("slow")
  void aTableThatTheCatalogHasLostComesBackWithItsReleases() {
    load(1, "1,10");
    load(2, "2,20");

    project.assertRepairs(
        () -> project.alterCatalog("DELETE FROM iceberg_tables WHERE table_namespace = 'tables'"));
  }
}
