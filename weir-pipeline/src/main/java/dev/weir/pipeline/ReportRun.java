package dev.weir.pipeline;

import dev.weir.core.journal.Journal;
import dev.weir.core.project.Project;
import dev.weir.pipeline.disclosure.Disclosure;
import java.util.function.Consumer;

/** Gives reports the journal of a lake outside a run. */
public final class ReportRun {
  private ReportRun() {}

  /** Locks a lake for reports, and first hides whatever has become sensitive since the last run. */
  public static void readJournal(Project project, Consumer<Journal> reader) {
    var unused = LockedLake.with(project, locked -> report(locked, project, reader));
  }

  private static Journal report(LockedLake locked, Project project, Consumer<Journal> reader) {
    Journal journal = locked.journal(locked.view(project));
    var unused = Disclosure.of(project, locked.lake()).remember(locked.lease());
    locked.damaged().search();
    reader.accept(journal);
    locked.damaged().stop();
    locked.lake().damage().requireNone();
    return journal;
  }
}
