package dev.weir.report.docs;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.TableStatistics;
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Keeps a project's Data Docs, and their published copy, current as commands change the lake. */
public final class DataDocsUpdater {
  private final Settings settings;
  private final Consumer<Consumer<Journal>> lakeReader;
  private final Consumer<String> warn;
  private final Optional<SitePublisher> copy;

  /**
   * Refuses wrong {@code docs} settings, before the command has changed anything.
   *
   * @param lakeReader opens the lake, and hands its journal to the action that it is given
   */
  public DataDocsUpdater(
      Settings settings, Consumer<Consumer<Journal>> lakeReader, Consumer<String> warn) {
    this.settings = settings;
    this.lakeReader = lakeReader;
    this.warn = warn;
    this.copy = settings.file().has("docs") ? SitePublisher.of(settings) : Optional.empty();
  }

  /** Returns the path of the site's first page. */
  public Path path() {
    return DataDocs.index(folder());
  }

  private Path folder() {
    return settings.lake().resolve("docs");
  }

  /**
   * Writes every page anew, publishes the site to any further place too, and returns the copies'
   * addresses.
   */
  public List<String> rebuild(Optional<Node> place) {
    Optional<SitePublisher> once =
        place.map(given -> SitePublisher.to(given, Path.of(""), settings));
    lakeReader.accept(
        journal -> {
          DataDocs site = DataDocs.of(journal, folder());
          site.update(TableStatistics.Effort.WHOLE, warn);
          once.ifPresent(publisher -> publisher.mirror(folder()));
          copy.ifPresent(site::keepPublished);
        });
    return Stream.concat(copy.stream(), once.stream()).map(SitePublisher::index).toList();
  }

  /**
   * Updates the site after a run. A run without news changes no page, unless the site is behind.
   */
  public void update(RunResult run, Journal journal) {
    guarded(
        () ->
            write(
                journal,
                !run.outcomes().isEmpty() || run.notices().contains(RunResult.AFTER_CRASH)));
  }

  /** Updates the site under the lock, after a change that has no outcomes. */
  public void update(Journal journal) {
    guarded(() -> write(journal, true));
  }

  /** Leaves the site as it is, unless it shows a column that has become sensitive. */
  public void protect(Journal journal) {
    guarded(
        () -> {
          if (!DataDocs.of(journal, folder()).keepsSecrets()) {
            write(journal, true);
          }
        });
  }

  /** Takes down pages that may show sensitive values, after an error has stopped a run. */
  public void withdraw(String secrecy) {
    guarded(() -> DataDocs.withdraw(folder(), secrecy, settings, warn));
  }

  /** Updates the site after a change to the lake that was not a run. */
  public void update() {
    guarded(() -> lakeReader.accept(journal -> write(journal, true)));
  }

  private void write(Journal journal, boolean hasNews) {
    DataDocs site = DataDocs.of(journal, folder());
    if (hasNews || !site.isCurrent()) {
      site.update(TableStatistics.Effort.QUICK, warn);
    }
    copy.ifPresent(site::keepPublished);
  }

  /** The change to the lake stands, so the exit code must not say otherwise. */
  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      warn.accept(
          "The Data Docs are not up to date. "
              + (e instanceof WeirException
                  ? e.getMessage()
                  : "Unexpected failure: " + e + ". Please report it."));
    }
  }

  /** Brings the site and all its copies up to date, and fails if any may still show erased rows. */
  public void renewAfterErasure() {
    AtomicBoolean isRenewed = new AtomicBoolean();
    guarded(
        () ->
            lakeReader.accept(
                journal -> {
                  write(journal, false);
                  isRenewed.set(DataDocs.of(journal, folder()).keepsSecrets());
                }));
    if (!isRenewed.get()) {
      throw WeirException.couldNotRun(
          "The Data Docs or a copy of them may still show erased rows, so the erasure is not"
              + " finished. Remove the cause above, and repeat this command.");
    }
  }
}
