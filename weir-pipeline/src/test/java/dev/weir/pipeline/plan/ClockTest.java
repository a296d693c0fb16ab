package dev.weir.pipeline.plan;

import static dev.weir.core.ExitCode.DATA_FAILED;
import static dev.weir.core.ExitCode.PASSED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.result.RunResult;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.TimedProject;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests checks and products that read the clock, which starts at noon on 2026-03-01. */
class ClockTest {
  private static final String EVENTS =
      "from: {files: 'inbox/*/events.csv'}\ncolumns: {id: int, ts: timestamp}\n";
  private PipelineProject project;
  private TimedProject timed;

  @BeforeEach
  void startTheClock(@TempDir Path root) {
    project = new PipelineProject(root);
    timed = new TimedProject(project);
  }

  private void events(int night, String... rows) {
    project.deliver(night, "events", "id,ts", String.join("\n", rows).replace("#", "2026-03-0"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "freshness: {column: ts, max_age: 1d}",
        "{freshness: {column: ts, max_age: 1d}, by: id}",
        "sql: select 1 from events having max(ts) < now() - interval 1 day"
      })
  void aTableIsNotReadyOnceItsDataIsTooOld(String check) {
    project.contract("events", EVENTS + "checks:\n  - " + check + "\n");
    events(1, "1,#1 11:00");
    timed.run(PASSED);
    timed.pass(ofHours(22));
    assertThat(timed.isReady("events")).isTrue();
    assertThat(timed.run(PASSED).hasNews()).isFalse();
    timed.pass(ofHours(2));
    assertThat(timed.isReady("events")).isFalse();
    RunResult warned = timed.run(PASSED);
    assertThat(warned.release()).isNull();
    assertThat(warned.outcomes()).hasSize(1);
    assertThat(timed.run(PASSED).outcomes()).isEmpty();
    assertThat(timed.isReady("events")).isFalse();
    events(2, "1,#2 11:00");
    timed.run(PASSED);
    assertThat(timed.isReady("events")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "freshness: {column: ts, max_age: 1d}",
        "holds: ts > current_timestamp - interval 1 day"
      })
  void neitherAWaitNorAReplayMakesADeliveryTooOld(String check) {
    project.contract("events", EVENTS + "checks:\n  - not_null: id\n  - " + check + "\n");
    events(1, ",#1 10:00");
    events(2, "2,#1 11:00");
    timed.run(DATA_FAILED);
    timed.pass(ofDays(3));
    project.contract("events", EVENTS + "checks:\n  - " + check + "\n");
    timed.run(PASSED);
    timed.pass(ofDays(3));
    assertThat(timed.replay("events").exitCode()).isEqualTo(PASSED);
    assertThat(project.states("events")).containsExactly("published", "published");
  }

  @Test
  void aLateCorrectionIsAsFreshAsTheFileThatItCorrects() {
    project.contract(
        "events", EVENTS + "checks: [{not_null: id}, {freshness: {column: ts, max_age: 1d}}]\n");
    events(1, ",#1 11:00");
    timed.run(DATA_FAILED);
    timed.pass(ofDays(3));
    events(1, "1,#1 11:00");
    timed.run(PASSED);
    assertThat(timed.isReady("events")).isFalse();
    events(4, "4,#4 11:00");
    timed.run(PASSED);
    assertThat(timed.isReady("events")).isTrue();
    assertThat(timed.replay("events").exitCode()).isEqualTo(PASSED);
    events(5, "5,#2 11:00");
    timed.run(DATA_FAILED);
  }

  @Test
  void aDeliveryThatCameTooEarlyPassesInTimeAndCanBeReplayed() {
    project.contract("events", EVENTS + "checks:\n  - holds: ts::date <= current_date\n");
    events(1, "1,#2 01:00");
    timed.run(DATA_FAILED);
    timed.pass(ofHours(13));
    timed.run(PASSED);
    assertThat(timed.replay("events").exitCode()).isEqualTo(PASSED);
  }

  @Test
  void aReplaySetsAsideWhatLayInTheFutureOnArrival() {
    project.contract(
        "events", EVENTS + "checks:\n  - {not_in_future: ts, on_fail: quarantine, mostly: 0.5}\n");
    events(1, "1,#1 11:00", "2,#2 11:00");
    timed.run(PASSED);
    timed.pass(ofDays(5));
    timed.replay("events");
    assertThat(project.rows("select id from events")).containsExactly("1");
  }

  @Test
  void aSuitesNowIsTheMomentOfJudging() {
    project.write(
        "suite.json",
        """
        {"expectations": [{"type": "expect_column_values_to_be_between", "kwargs":
          {"column": "ts", "min_value": {"$PARAMETER": "now() - timedelta(days=1)"}}}]}
        """);
    project.contract("events", EVENTS + "suite: suite.json\n");
    project.contract("copy", "from: {sql: 'from events'}\nsuite: suite.json\n");
    events(1, "1,#1 11:00");
    timed.run(PASSED);
    timed.pass(ofHours(1));
    assertThat(timed.run(PASSED).hasNews()).isFalse();
    timed.pass(ofDays(1));
    assertThat(timed.isReady("events")).isTrue();
    assertThat(timed.isReady("copy")).isFalse();
    timed.run(DATA_FAILED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ts > now()", "age(ts) < interval '0 days'"})
  void aProductFollowsTheClockAndPublishesOnlyOtherRows(String condition) {
    project.contract("events", EVENTS);
    project.contract(
        "coming", "from:\n  sql: select id, now() as built from events where " + condition + "\n");
    events(1, "1,#3 00:00", "2,#9 00:00");
    timed.run(PASSED);
    timed.pass(ofDays(1));
    assertThat(timed.isReady("coming")).isTrue();
    assertThat(timed.run(PASSED).hasNews()).isFalse();
    timed.pass(ofDays(1));
    assertThat(timed.isReady("coming")).isFalse();
    assertThat(timed.run(PASSED).release()).isEqualTo(2);
    assertThat(project.rows("select id from coming")).containsExactly("2");
    assertThat(timed.isReady("coming")).isTrue();
  }

  @Test
  void aProductThatChangesEverySecondIsReadyForAWhile() {
    project.contract("events", EVENTS);
    project.contract("ages", "from: {sql: 'select epoch(now()) - epoch(ts) as s from events'}\n");
    events(1, "1,#1 00:00");
    timed.run(PASSED);
    timed.pass(ofMinutes(5));
    assertThat(timed.isReady("ages")).isTrue();
    timed.pass(ofMinutes(6));
    assertThat(timed.isReady("ages")).isFalse();
  }
}
