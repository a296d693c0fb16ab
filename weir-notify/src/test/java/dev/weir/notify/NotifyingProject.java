package dev.weir.notify;

import dev.weir.core.project.Project;
import dev.weir.core.result.RunResult;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.PipelineProject;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A project whose runs hand their results to a {@link Notifier}. Its warnings are the result's. */
final class NotifyingProject extends PipelineProject {
  NotifyingProject(Path root, Map<String, String> environment) {
    super(root, environment);
  }

  Notifier notifier(Clock clock) {
    Project project = Project.read(settings());
    return Notifier.read(project.settings().file().require("notify"), project, clock);
  }

  @Override
  public CallResult<RunResult> run() {
    return CallResult.catching(() -> runWith(notifier(Clock.systemUTC())));
  }

  CallResult<RunResult> runWith(Notifier notifier) {
    List<String> warnings = new ArrayList<>();
    CallResult<RunResult> result =
        run((run, journal) -> notifier.perform(run, journal, warnings::add));
    return warnings.isEmpty() ? result : result.withWarnings(warnings);
  }
}
