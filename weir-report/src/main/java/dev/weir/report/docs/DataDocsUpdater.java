package dev.weir.report.docs;

import dev.weir.cli.Main;
import dev.weir.core.WeirException;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.TableStatistics;
import dev.weir.core.project.Project;
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Settings;
import dev.weir.pipeline.run.Reports;
import java.nio.file.Path;
import java.util.Optional;

/** A project's Data Docs, which each command that changes the lake keeps current. */
public record DataDocsUpdater(Main weir, Settings settings, Optional<SitePublisher> copy) {
  /** Refuses wrong {@code docs} settings, before the command has changed anything. */
  public DataDocsUpdater(Main weir, Settings settings) {
    this(
        weir,
        settings,
        settings.file().has("docs") ? SitePublisher.of(settings) : Optional.empty());
  }

  public Path path() {
    return DataDocs.index(folder());
  }

  public Path folder() {
    return settings.lake().resolve("docs");
  }

  /** After a run. One without news changes no page, unless the site is behind. */
  public void update(RunResult run, Journal journal) {
    guarded(
        () ->
            write(
                journal,
                !run.outcomes().isEmpty() || run.notices().contains(RunResult.AFTER_CRASH)));
  }

  /**
   * After a run that is to leave the site alone, which it may unless a column has become sensitive.
   */
  public void protect(Journal journal) {
    guarded(
        () -> {
          if (!DataDocs.of(journal, folder()).keepsSecrets()) {
            write(journal, true);
          }
        });
  }

  /** After a run that an error stopped before it could write its pages. */
  public void withdraw(String secrecy) {
    guarded(() -> DataDocs.withdraw(folder(), secrecy, settings, weir::warn));
  }

  /** After any other change to the lake. */
  public void update() {
    guarded(() -> Reports.read(Project.read(settings), journal -> write(journal, true)));
  }

  private void write(Journal journal, boolean hasNews) {
    DataDocs site = DataDocs.of(journal, folder());
    if (hasNews || !site.isCurrent()) {
      site.update(TableStatistics.Effort.QUICK, weir::warn);
    }
    copy.ifPresent(site::keepPublished);
  }

  /** The change to the lake stands, so the exit code must not say otherwise. */
  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      weir.warn(
          "The Data Docs are not up to date. "
              + (e instanceof WeirException
                  ? e.getMessage()
                  : "Unexpected failure: " + e + ". Please report it."));
    }
  }
}
