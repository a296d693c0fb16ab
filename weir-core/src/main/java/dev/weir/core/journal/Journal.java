package dev.weir.core.journal;

import dev.weir.core.project.Project;
import dev.weir.core.result.Decision;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.TableStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives reports read access to a lake's results, while a command holds the lake's lock. */
public interface Journal {
  Project project();

  /** Returns the status, with each table's open outcomes and its latest other one. */
  ProjectStatus status();

  /** Returns the lake's tables whose contracts are gone, which {@link #status} leaves out. */
  List<TableStatus> withoutContract();

  /** Returns the other tables that a table is built from or checked against. */
  Set<String> reads(String table);

  /** Tells whether a database or a topic may hold a delivery that this command did not look for. */
  boolean isUnread(String table);

  /** Returns the number of the last run that judged something, or 0 before the first. */
  long latestRun();

  /** Counts the unpublished deliveries. A run that judges nothing can withdraw one. */
  int openDeliveries();

  /** Returns a text that changes whenever {@code sensitive} may hide more of the kept results. */
  String secrecy();

  RunResult run(long number);

  /** Returns the runs up to a number, the newest first. */
  List<RunSummary> runs(long until, int most);

  /** Returns the last verdict on each delivery or build as of a run, the oldest first. */
  List<VerdictSummary> digests(String table, long until, int most);

  /** Returns a table's latest deliveries or builds, the newest first, each with its summary. */
  List<Entry> entries(String table, List<VerdictSummary> digests, int most);

  /** Returns when a table last changed, in ISO 8601, or null if it was never published. */
  @Nullable String publishedAt(TableStatus table);

  /** Returns the whole outcome behind a summary. */
  Outcome outcome(VerdictSummary digest);

  /** Returns the latest days that have results, the oldest first. */
  List<Day> days(int most);

  /** Returns the counters of each table. */
  Map<String, Map<TableCounter, Long>> totals();

  /** Returns a table's last statistics, which may be of an earlier release. */
  Optional<TableStatistics> survey(String table);

  /** Gathers statistics of the changed tables as the effort allows, and returns their names. */
  Set<String> surveyTables(TableStatistics.Effort effort);

  /** Returns the latest decisions about a table, or about any if it is null, the newest first. */
  List<Decision> decisions(@Nullable String table, int most);

  AlertOutbox outbox();

  /**
   * Describes a delivery or a build as it stands now.
   *
   * @param outcome without its verdict
   * @param digest null if it was never judged
   */
  record Entry(Outcome outcome, @Nullable VerdictSummary digest) {}

  /** Counts the decided checks of one day's deliveries and of the products built from them. */
  record Day(String day, long passed, long blocking, long checks) {}
}
