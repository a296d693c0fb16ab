package dev.weir.core.journal;

import dev.weir.core.project.Project;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.TableStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What reports read of a lake. It is valid while the command that hands it over holds the lock. */
public interface Journal {
  Project project();

  /** With the open outcomes of each table, and its latest other one. */
  ProjectStatus status();

  /** The other tables that a table is built from or checked against. */
  Set<String> reads(String table);

  /** Runs that judged something count from 1; 0 before the first. */
  long latestRun();

  /** The number of unpublished deliveries. A run that judges nothing can withdraw one. */
  int openDeliveries();

  /** Changes whenever kept results may have lost values because of {@code sensitive}. */
  String secrecy();

  RunResult run(long number);

  /** Of the runs up to one, the newest first. */
  List<RunSummary> runs(long until, int most);

  /** A table's deliveries or builds as of a run, each by its last verdict, the oldest first. */
  List<VerdictSummary> digests(String table, long until, int most);

  /** A table's latest deliveries or builds, the newest first, with those of its digests given. */
  List<Entry> entries(String table, List<VerdictSummary> digests, int most);

  /** When a table last changed, in ISO 8601; null if it has never been published. */
  @Nullable String publishedAt(TableStatus table);

  /** The outcome that a digest stands for. */
  Outcome outcome(VerdictSummary digest);

  /** The latest days that have results, the oldest first. */
  List<Day> days(int most);

  /** By table. */
  Map<String, Map<TableCounter, Long>> totals();

  /** The last survey of a table, which may be of an earlier release. */
  Optional<TableStatistics> survey(String table);

  /** Surveys the tables that have changed, as far as the effort allows, and returns their names. */
  Set<String> surveyTables(TableStatistics.Effort effort);

  AlertOutbox outbox();

  /**
   * A delivery or a build as it stands now.
   *
   * @param outcome without its verdict
   * @param digest null if it was never judged
   */
  record Entry(Outcome outcome, @Nullable VerdictSummary digest) {}

  /**
   * The decided checks of the deliveries that belong to one day, and of the products built from
   * them.
   */
  record Day(String day, long passed, long blocking, long checks) {}
}
