package dev.weir.lake.upkeep;

import static dev.weir.core.ExitCode.COULD_NOT_RUN;
import static dev.weir.core.ExitCode.DATA_FAILED;
import static dev.weir.core.ExitCode.INVALID;
import static dev.weir.lake.TestLake.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Lists;
import dev.weir.lake.LakeOverlay;
import dev.weir.lake.TestLake;
import dev.weir.lake.catalog.database.CatalogDatabase;
import dev.weir.testkit.PostgresServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(TestLake.Backend.class)
class CatalogRepairTest {
  @Parameter TestLake.Backend backend;
  @TempDir Path temp;

  private TestLake lake;

  @BeforeEach
  void createLake() {
    lake = new TestLake(temp.resolve("project"), backend);
  }

  private List<String> repair() {
    return CatalogRepair.execute(lake.settings());
  }

  private List<String> findings() {
    return Lists.map(
        CatalogRepair.check(lake.settings()).findings(),
        found -> found.path() + " " + found.problem());
  }

  private void setCursor(String place) {
    lake.write(
        writer -> writer.lease.write(() -> writer.lake.deliveries().setCursor("orders", place)));
  }

  private String cursor() {
    return lake.read(opened -> opened.deliveries().cursor("orders").orElseThrow());
  }

  private List<Path> log() throws IOException {
    return Lists.filter(lake.files("catalog-log").keySet(), file -> !file.endsWith("head"));
  }

  @Test
  void everyTableComesBackWithEveryValue() {
    lake.write(
        writer ->
            writer.lease.write(
                () -> {
                  CatalogDatabase database = writer.lake.database();
                  for (String table : lake.catalogRows().keySet()) {
                    if (!table.equals("weir_lake")) {
                      fill(database, table);
                    }
                  }
                }));
    Map<String, List<String>> rows = lake.catalogRows();
    assertThat(rows)
        .hasSizeGreaterThan(35)
        .allSatisfy((table, its) -> assertThat(its).as(table).isNotEmpty());

    lake.loseCatalog();
    repair();
    assertThat(lake.catalogRows()).isEqualTo(rows);

    lake.write(writer -> writer.lease.compactLog());
    lake.loseCatalog();
    repair();
    assertThat(lake.catalogRows()).isEqualTo(rows);
  }

  private void fill(CatalogDatabase database, String table) {
    List<Object> values = new ArrayList<>();
    database.forEach(
        "SELECT t.* FROM (SELECT 1 AS one) o LEFT JOIN " + table + " t ON 1 = 0",
        row -> {
          for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            values.add(
                switch (row.getMetaData().getColumnTypeName(column).toLowerCase(Locale.ROOT)) {
                  case "bigint", "int8" -> Long.MAX_VALUE - column;
                  case "integer", "int4" -> true;
                  case "varchar" -> "weir";
                  default -> "007 '\"\\\n\0б😀";
                });
          }
        });
    database.insert(table, values.toArray());
  }

  @Tag("slow")
  @Test
  void lostCatalogIsNamedByEveryCommandAndRebuilt() {
    lake.publish(1);
    lake.publish(2);
    assertThat(findings()).isEmpty();
    assertThat(repair()).isEmpty();

    lake.loseCatalog();

    for (Runnable command :
        List.<Runnable>of(
            lake::create, lake::latestRelease, () -> LakeOverlay.of(lake.settings()))) {
      assertThatThrownBy(command::run).hasMessageContaining("weir verify --repair");
    }
    assertThat(CatalogRepair.check(lake.settings()).isUsable()).isFalse();
    assertThat(repair()).singleElement().asString().contains("latest release is 2");
    assertThat(findings()).isEmpty();
    lake.publish(3);
    assertThat(lake.ids("orders", 1)).containsExactly(1L);
    assertThat(lake.ids("orders")).containsExactly(1L, 2L, 3L);
  }

  @Test
  void olderCatalogIsRefusedUntilItHasCaughtUp() throws IOException {
    lake.publish(1);
    Runnable restore = lake.backUpCatalog();
    lake.publish(2);
    restore.run();

    assertRefused(lake::create, COULD_NOT_RUN, "lacks changes", "weir verify --repair");
    assertRefused(lake::latestRelease, COULD_NOT_RUN, "lacks changes");
    Files.delete(lake.path("catalog-log/head"));
    assertRefused(
        () -> Cleanup.execute(lake.settings(), new RetentionPolicy(1, Duration.ZERO, false), false),
        COULD_NOT_RUN,
        "lacks changes");

    repair();
    assertThat(lake.ids("orders")).containsExactly(1L, 2L);
    assertThat(findings()).isEmpty();
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void olderFilesUnderANewerCatalogKeepTheirLog(int laterReleases) throws IOException {
    lake.publish(1);
    Set<Path> older = lake.files("").keySet();
    String head = Files.readString(lake.path("catalog-log/head"));
    IntStream.range(0, laterReleases).forEach(lake::publish);
    for (Path file : Lists.filter(lake.files("").keySet(), file -> !older.contains(file))) {
      Files.delete(file);
    }
    Files.writeString(lake.path("catalog-log/head"), head);

    assertRefused(lake::create, COULD_NOT_RUN, "newer than the lake's files");
    assertRefused(this::repair, COULD_NOT_RUN, "newer than the lake's files");

    lake.loseCatalog();
    repair();
    assertThat(lake.ids("orders")).containsExactly(1L);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM weir_cursors",
        "UPDATE weir_cursors SET place = 'b'",
        "DROP TABLE weir_cursors",
        "DELETE FROM iceberg_tables",
        "UPDATE iceberg_tables SET iceberg_type = 'VIEW'",
        "DELETE FROM weir_lock",
        "DELETE FROM weir_lake"
      })
  void changedRowsAreFoundAndPutBack(String change) {
    lake.publish(1);
    setCursor("a");
    Map<String, List<String>> rows = lake.catalogRows();
    lake.alterCatalog(change);

    assertThat(findings()).hasSize(1);
    assertThat(repair()).singleElement().asString().startsWith("Rebuilt");
    assertThat(lake.catalogRows()).isEqualTo(rows);
    assertThat(findings()).isEmpty();
  }

  @Tag("slow")
  @Test
  void checkpointDoesNotTakeOnDamageOfTheCatalog() {
    setCursor("a");
    lake.alterCatalog("UPDATE weir_cursors SET place = 'b'");
    lake.write(writer -> writer.lease.compactLog());

    assertThat(findings())
        .singleElement()
        .asString()
        .endsWith("differs from its log in weir_cursors");
    repair();
    assertThat(cursor()).isEqualTo("a");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"0, true", "1, true", "2, true", "0, false", "2, false"})
  void damagedLogIsNeverAShorterHistory(int which, boolean isDeleted) throws IOException {
    setCursor("a");
    setCursor("b");
    Path file = log().get(which);
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));
    if (isDeleted) {
      Files.delete(file);
    }
    assertThat(findings()).singleElement().asString().startsWith("catalog-log");

    TestLake copy = lake.copyTo(temp.resolve("copy"));
    copy.configure("");
    copy.loseCatalog();
    assertRefused(
        () -> CatalogRepair.execute(copy.settings()), DATA_FAILED, "Cannot rebuild", "catalog-log");
    assertThat(copy.path("catalog.db")).doesNotExist();

    assertThat(repair()).containsExactly("Wrote catalog-log again from the catalog.");
    assertThat(findings()).isEmpty();
    lake.loseCatalog();
    repair();
    assertThat(cursor()).isEqualTo("b");
  }

  @Tag("slow")
  @Test
  void nextHolderLogsWhatAStalledOneCommittedAndNothingElse() {
    lake.write(
        stalled -> {
          stalled.lease.writeDeferred(() -> stalled.lake.deliveries().setCursor("orders", "a"));
          lake.alterCatalog("UPDATE weir_lock SET holder = 'another', expires_at = 0");
          assertThat(findings()).isEmpty();
          lake.create();
          assertRefused(
              () -> stalled.lease.write(() -> stalled.lake.deliveries().setCursor("orders", "b")),
              COULD_NOT_RUN,
              "another took over");
        });

    lake.loseCatalog();
    repair();
    assertThat(cursor()).isEqualTo("a");
  }

  @Tag("slow")
  @Test
  void failedTransactionIsNotLogged() {
    lake.publish(1);
    lake.failing("INSERT", "weir_releases", () -> lake.publish(2));
    lake.failing("INSERT", "weir_log", () -> lake.publish(2));

    lake.loseCatalog();
    repair();
    assertThat(lake.ids("orders")).containsExactly(1L);
  }

  @Tag("slow")
  @Test
  void runOnACatalogThatWasReplacedCommitsNothing() {
    lake.publish(1);
    lake.write(
        old -> {
          lake.loseCatalog();
          repair();
          assertThatThrownBy(
                  () -> old.lease.write(() -> old.lake.deliveries().setCursor("orders", "a")))
              .hasMessageContaining("was given another catalog");
        });
    assertThat(findings()).isEmpty();
    assertThat(lake.ids("orders")).containsExactly(1L);
  }

  @Tag("slow")
  @Test
  void logStaysSmall() throws IOException {
    lake.write(
        writer -> {
          for (int i = 0; i < 200; i++) {
            String place = "" + i;
            writer.lease.writeDeferred(() -> writer.lake.deliveries().setCursor("orders", place));
          }
        });
    Map<Path, Integer> files = lake.files("catalog-log");
    assertThat(log()).hasSize(2);
    lake.write(writer -> writer.lease.write(() -> {}));
    assertThat(lake.files("catalog-log")).isEqualTo(files);

    lake.write(
        writer ->
            IntStream.range(0, 64)
                .forEach(
                    i ->
                        writer.lease.write(
                            () -> writer.lake.deliveries().setCursor("orders", "b" + i))));
    assertThat(log()).hasSize(1);
    assertThat(lake.<Long>read(opened -> opened.database().number("SELECT count(*) FROM weir_log")))
        .isEqualTo(2);
    lake.loseCatalog();
    repair();
    assertThat(cursor()).isEqualTo("b63");
  }

  @Tag("slow")
  @Test
  void purgeLeavesNoEarlierValue() throws IOException {
    setCursor("secret".repeat(2000));
    lake.write(
        writer -> {
          writer.lease.write(() -> writer.lake.deliveries().setCursor("orders", "plain"));
          writer.lease.purge();
          assertThat(textOfAllFiles()).contains("plain").doesNotContain("secret");
          assertThat(
                  writer
                      .lake
                      .database()
                      .query("SELECT lines FROM weir_log", row -> row.getString(1)))
              .containsExactly("");
        });
    assertThat(findings()).isEmpty();
  }

  @Test
  @Tag("slow")
  void olderCatalogBringsNoPurgedValueBack() {
    setCursor("secret".repeat(2000));
    Runnable restore = lake.backUpCatalog();
    setCursor("plain");
    lake.write(writer -> writer.lease.purge());
    restore.run();

    repair();

    assertThat(textOfAllFiles()).contains("plain").doesNotContain("secret");
  }

  private String textOfAllFiles() {
    StringBuilder text = new StringBuilder();
    try {
      for (Path file : lake.files("catalog-log").keySet()) {
        try (InputStream in = Files.newInputStream(file)) {
          text.append(
              new String(
                  (file.endsWith("head") ? in : new GZIPInputStream(in)).readAllBytes(), UTF_8));
        }
      }
      for (Path file :
          Lists.filter(lake.files("").keySet(), file -> file.toString().contains("catalog.db"))) {
        text.append(new String(Files.readAllBytes(file), UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  @Tag("slow")
  @Test
  void copyOfTheFolderAloneOpensElsewhereAndLeavesTheOriginalAlone() throws IOException {
    lake.publish(1);
    Map<String, List<String>> rows = lake.catalogRows();
    TestLake copy = lake.copyTo(temp.resolve("copy"));
    if (backend == TestLake.Backend.POSTGRES) {
      assertRefused(
          () -> CatalogRepair.execute(copy.settings()), INVALID, "belongs to the lake at");
      copy.configure("");
    } else {
      copy.loseCatalog();
    }

    assertThat(CatalogRepair.execute(copy.settings())).last().asString().startsWith("Relocated");
    copy.publish(2);
    assertThat(copy.ids("orders")).containsExactly(1L, 2L);
    assertThat(CatalogRepair.check(copy.settings()).findings()).isEmpty();
    assertThat(lake.catalogRows()).isEqualTo(rows);
  }

  @Tag("slow")
  @Test
  void catalogMovesBothWaysAndTheOldOneIsShutOut() {
    lake.publish(1);
    lake.alterCatalog(
        "INSERT INTO iceberg_tables VALUES ('weir', 'mine', 'notes', 's3://b/m.json', NULL,"
            + " 'TABLE')");
    assertThat(findings()).isEmpty();
    assertThat(repair()).isEmpty();
    PostgresServer.Database first = PostgresServer.newDatabase();
    long id = 1;
    for (PostgresServer.Database next :
        Arrays.asList(first, null, first, PostgresServer.newDatabase())) {
      Map<String, List<String>> rows = lake.catalogRows();
      if (next == null) {
        lake.useSqlite();
      } else {
        lake.use(next);
      }
      assertRefused(lake::create, INVALID, "weir verify --repair");
      assertThat(repair()).anyMatch(sentence -> sentence.contains("mine.notes"));
      assertThat(lake.catalogRows()).isEqualTo(rows);
      assertThat(lake.path(next == null ? "catalog.id" : "catalog.db")).doesNotExist();
      lake.publish(++id);
    }
    assertThat(lake.ids("orders")).containsExactly(1L, 2L, 3L, 4L, 5L);
    lake.use(first);
    assertRefused(lake::create, COULD_NOT_RUN, "another copy of this catalog");
  }

  @Tag("slow")
  @Test
  void catalogOfAnotherLakeIsNotOverwritten() {
    TestLake other = new TestLake(temp.resolve("other"));
    PostgresServer.Database database = PostgresServer.newDatabase();
    other.use(database);
    other.publish(7);
    lake.publish(1);
    lake.use(database);

    assertRefused(this::repair, INVALID, "belongs to the lake at");
    assertThat(other.ids("orders")).containsExactly(7L);
  }
}
