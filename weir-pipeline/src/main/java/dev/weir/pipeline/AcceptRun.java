package dev.weir.pipeline;

import dev.weir.core.journal.Journal;
import dev.weir.core.project.Project;
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Operator;
import dev.weir.pipeline.collect.CollectRequest;
import dev.weir.pipeline.publish.AcceptRequest;
import java.util.List;

/** Does the work of {@code weir accept}. */
public final class AcceptRun {
  private AcceptRun() {}

  /**
   * Publishes blocked deliveries in spite of the failures that their last verdicts show. It is a
   * run of their tables that takes no new files.
   */
  public static RunResult accept(
      Project project, List<String> deliveries, String reason, RunListener listener) {
    Operator operator = AcceptRequest.operator(project.settings(), reason);
    return LockedLake.with(
        project,
        locked ->
            accept(
                locked, AcceptRequest.of(project, locked.lake(), deliveries, operator), listener));
  }

  private static RunResult accept(LockedLake locked, AcceptRequest request, RunListener listener) {
    RunListener explaining =
        new RunListener() {
          @Override
          public void stopped(String secrecy) {
            listener.stopped(secrecy);
          }

          @Override
          public void report(RunResult run, Journal journal) {
            listener.report(request.explained(run), journal);
          }
        };
    try (RunMemory memory = new RunMemory(request.project())) {
      return request.explained(
          Pipeline.run(
              locked,
              request.project(),
              request.tables(locked.view(request.project())),
              CollectRequest.NOTHING,
              request.acceptances(),
              memory,
              explaining));
    }
  }
}
