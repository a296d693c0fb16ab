package dev.weir.pipeline.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.WeirException;
import dev.weir.core.result.RunResult;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.OrdersFixture;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole runs that fail in their commit, meet a rival or lose their lease. */
class RunSafetyTest extends OrdersFixture {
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
    CompletableFuture<CallResult<RunResult>> other =
        CompletableFuture.supplyAsync(() -> project.run());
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
    project.run(3).says("does not have the tables of lake format 2", "weir verify --repair");
    project.status().exits(3).says("does not have the tables of lake format 2");
  }
}
