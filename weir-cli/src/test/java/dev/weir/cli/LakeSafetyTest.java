package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.result.RunResult;
import dev.weir.lake.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LakeSafetyTest extends ProjectTest {
  private void publishFirstNight() {
    project.contract("total", "from: {sql: 'select sum(amount) as amount from orders'}");
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, "2,20");
  }

  private void assertSecondNightLoadsOnce() {
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2");
    assertThat(project.rows("from total")).containsExactly("30");
    assertThat(project.releases()).containsExactly("1", "2");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {"UPDATE, iceberg_tables, new.table_name = 'total'", "INSERT, weir_outcomes, true"})
  void failureInTheMiddleOfTheCommitLeavesTheLastReleaseWhole(
      String event, String table, String condition) {
    publishFirstNight();
    String trigger =
        "CREATE TRIGGER fault BEFORE "
            + event
            + " ON "
            + table
            + " FOR EACH ROW WHEN ("
            + condition
            + ") ";
    project.alterCatalog(
        project.isOnPostgres()
            ? "CREATE FUNCTION fail() RETURNS trigger AS $$BEGIN RAISE 'disk full'; END$$ LANGUAGE"
                + " plpgsql; "
                + trigger
                + "EXECUTE FUNCTION fail()"
            : trigger + "BEGIN SELECT RAISE(ABORT, 'disk full'); END");
    project.run(3).says("disk full");
    assertThat(project.rows("from orders, total")).containsExactly("1|10|10");
    assertThat(project.states("orders")).containsExactly("published", "pending");
    project.alterCatalog("DROP TRIGGER fault" + (project.isOnPostgres() ? " ON " + table : ""));
    assertSecondNightLoadsOnce();
  }

  @Test
  void readerSeesOneReleaseAndHoldsNobodyUp() {
    publishFirstNight();
    try (Lake reader = Lake.require(project.settings(Progress.NONE))) {
      assertThat(reader.history().latestRelease()).isEqualTo(1);
      project.run(0);
      assertThat(reader.history().latestRelease()).isEqualTo(1);
      assertThat(reader.deliveries().all()).hasSize(1);
    }
  }

  @Test
  void secondRunWaitsForTheFirstAndLoadsNothingTwice() {
    publishFirstNight();
    List<CompletableFuture<RunResult>> second = new ArrayList<>();
    RunResult first =
        project.runPausedAt(
            "Publishing",
            () -> {
              CompletableFuture<Boolean> waiting = new CompletableFuture<>();
              second.add(
                  CompletableFuture.supplyAsync(
                      () ->
                          project.runPausedAt(
                              "Waiting for another run", () -> waiting.complete(true))));
              CompletableFuture.anyOf(waiting, second.get(0)).join();
            });
    assertThat(first.release()).isEqualTo(2);
    assertThat(second.get(0).join().outcomes()).isEmpty();
    assertSecondNightLoadsOnce();
  }

  @Test
  void twoFirstRunsCreateOneLake() {
    project.orders(1, "1,10");
    CompletableFuture<TempProject.Result> other =
        CompletableFuture.supplyAsync(() -> project.weir("run"));
    project.run(0);
    other.join().exits(0);
    assertThat(project.ids()).containsExactly("1");
    assertThat(project.releases()).containsExactly("1");
  }

  @Test
  void runThatLostItsLeaseCannotCommit() {
    publishFirstNight();
    assertThatThrownBy(
            () ->
                project.runPausedAt(
                    "Publishing",
                    () ->
                        project.alterCatalog(
                            "UPDATE weir_lock SET holder = 'another', expires_at = 0")))
        .isInstanceOf(WeirException.class)
        .hasMessageContaining("another took over");
    assertThat(project.ids()).containsExactly("1");
    assertSecondNightLoadsOnce();
  }

  @Test
  void runAfterOneThatDiedSaysSoAndWritesTheReport() {
    project.orders(1, "1,10");
    project.run(0);
    project.write("lake/docs/index.html", "of an earlier run");
    project.alterCatalog("UPDATE weir_lock SET holder = 'dead'");
    project.run(0).says("did not finish");
    assertThat(project.read("lake/docs/index.html")).contains("orders");
  }

  @Test
  void otherFormatVersionIsRefused() {
    publishFirstNight();
    project.alterCatalog("UPDATE weir_lake SET format_version = 3");
    project.run(3).says("format version 3");
    project.weir("status").exits(3);
    project.weir("sql", "from orders").exits(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP TABLE weir_holds",
        "ALTER TABLE weir_tables DROP COLUMN horizon",
        "ALTER TABLE weir_releases DROP COLUMN restores"
      })
  void aCatalogWithOtherTablesOrColumnsIsExplained(String change) {
    publishFirstNight();
    project.alterCatalog(change);
    project.orders(2, "7,7");
    project.run(3).says("not those of lake format 2", "Restore the catalog");
    project.weir("status").exits(3).says("not those of lake format 2");
  }

  @Test
  void movedLakeIsRefused() throws IOException {
    publishFirstNight();
    TempProject moved = new TempProject(Files.move(project.root(), temp.resolve("moved")));
    moved.run(3).says("was moved or copied from");
    moved.weir("sql", "from orders").exits(3);
    assertThat(project.root()).doesNotExist();
  }

  @Test
  void folderWithOtherFilesDoesNotBecomeALake() {
    project.write("weir.yml", "lake: data");
    Path mine = project.write("data/work/thesis.txt", "mine");
    project.orders(1, "1,10");
    project.run(2).says("it holds 'work'");
    assertThat(mine).hasContent("mine");
  }

  @Test
  void lakeIsForItsOwnerOnly() throws IOException {
    project.run(0);
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(project.root().resolve("lake"))))
        .isEqualTo("rwx------");
  }
}
