package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.ExitCode;
import dev.weir.core.config.Environment;
import dev.weir.core.contract.Project;
import dev.weir.core.contract.Settings;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.RunResult;
import dev.weir.pipeline.run.Replay;
import dev.weir.pipeline.run.Run;
import dev.weir.pipeline.run.StatusReader;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;

/** A project whose runs and status read a clock that the test sets. */
final class TimedProject {
  static final Instant START = Instant.parse("2026-03-01T12:00:00Z");

  private final TempProject project;
  private Instant now = START;

  TimedProject(TempProject project) {
    this.project = project;
  }

  Instant now() {
    return now;
  }

  void pass(Duration time) {
    now = now.plus(time);
  }

  private Project read() {
    return Project.read(
        Settings.read(
            project.root(),
            EngineSettings.DEFAULT.with(Clock.fixed(now, ZoneOffset.UTC)),
            new Environment(project.environment())));
  }

  RunResult run() {
    return Run.execute(read(), (result, journal) -> {});
  }

  RunResult run(ExitCode expected) {
    RunResult result = run();
    assertThat(result.exitCode()).as("%s", result).isEqualTo(expected);
    return result;
  }

  RunResult replay(String... tables) {
    return Replay.execute(read(), Set.of(tables), Replay.Mode.PUBLISH, (result, journal) -> {});
  }

  ProjectStatus status() {
    return StatusReader.of(read());
  }

  boolean isReady(String table) {
    return status().of(List.of(table)).readiness() == ExitCode.PASSED;
  }
}
