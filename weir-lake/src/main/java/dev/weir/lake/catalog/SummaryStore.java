package dev.weir.lake.catalog;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.RunSummary;
import dev.weir.core.journal.TableCounter;
import dev.weir.core.journal.TableStatistics;
import dev.weir.core.journal.VerdictSummary;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Status;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Stores summaries of runs, verdicts and tables, so that reports need not read every verdict. */
public record SummaryStore(CatalogDatabase database) {

  /** Returns the last run that has been summarised. */
  public long latestRun() {
    return database.number("SELECT max(run) FROM weir_runs");
  }

  /** Stores a summary, and as {@code rest} what the run reported beside its verdicts. */
  public void addRun(RunSummary summary, RunResult rest) {
    database.insert("weir_runs", summary.run(), Json.compact(summary), Json.compact(rest));
  }

  public RunResult restOf(long run) {
    return database
        .query(
            "SELECT rest FROM weir_runs WHERE run = ?", CatalogDatabase.json(RunResult.class), run)
        .get(0);
  }

  /** Returns the summaries up to a run, the newest first. */
  public List<RunSummary> runs(long until, int most) {
    return database.query(
        "SELECT summary FROM weir_runs WHERE run <= ? ORDER BY run DESC LIMIT ?",
        CatalogDatabase.json(RunSummary.class),
        until,
        most);
  }

  public void add(VerdictSummary digest) {
    database.insert(
        "weir_digests",
        digest.table(),
        digest.run(),
        key(digest.delivery()),
        digest.day(),
        digest.count(status -> status == Status.PASSED),
        digest.count(Status::blocks),
        digest.count(status -> status != Status.UNDECIDED),
        Json.compact(digest));
  }

  public void remove(VerdictSummary digest) {
    database.update(
        "DELETE FROM weir_digests WHERE table_name = ? AND run = ? AND delivery = ?",
        digest.table(),
        digest.run(),
        key(digest.delivery()));
  }

  /**
   * Returns a delivery's summary or, for null, the last one of the table itself, such as a build's.
   */
  public Optional<VerdictSummary> of(String table, @Nullable Long delivery) {
    return database.first(
        "SELECT digest FROM weir_digests WHERE table_name = ? AND delivery = ? ORDER BY run DESC"
            + " LIMIT 1",
        CatalogDatabase.json(VerdictSummary.class),
        table,
        key(delivery));
  }

  private static long key(@Nullable Long delivery) {
    return delivery == null ? 0 : delivery;
  }

  /** Returns a table's summaries up to a run, the newest first. */
  public List<VerdictSummary> latest(String table, long until, int most) {
    return database.query(
        "SELECT digest FROM weir_digests WHERE table_name = ? AND run <= ? ORDER BY run DESC,"
            + " delivery DESC LIMIT ?",
        CatalogDatabase.json(VerdictSummary.class),
        table,
        until,
        most);
  }

  /** Summarises a table's verdicts again, after they have changed. */
  public void summariseAgain(String table) {
    ReleaseHistory history = new ReleaseHistory(database);
    for (VerdictSummary old : latest(table, Long.MAX_VALUE, Integer.MAX_VALUE)) {
      remove(old);
      add(
          VerdictSummary.of(
              old.run(),
              history.outcome(old.run(), table, old.delivery()),
              LocalDate.parse(old.day())));
    }
    database.update("DELETE FROM weir_surveys WHERE table_name = ?", table);
  }

  /** Returns the counts of checks for the latest days, the newest first. */
  public List<Journal.Day> days(int most) {
    return database.query(
        "SELECT day, sum(passed), sum(blocking), sum(checks) FROM weir_digests GROUP BY day ORDER"
            + " BY day DESC LIMIT ?",
        row -> new Journal.Day(row.getString(1), row.getLong(2), row.getLong(3), row.getLong(4)),
        most);
  }

  public void count(String table, TableCounter total, long amount) {
    if (amount > 0) {
      database.update(
          "INSERT INTO weir_totals VALUES (?, ?, ?) ON CONFLICT (table_name, total) DO UPDATE SET"
              + " amount = weir_totals.amount + excluded.amount",
          table,
          total,
          amount);
    }
  }

  /** Returns the running totals of each table. */
  public Map<String, Map<TableCounter, Long>> totals() {
    Map<String, Map<TableCounter, Long>> totals = new TreeMap<>();
    database.forEach(
        "SELECT table_name, total, amount FROM weir_totals",
        row ->
            totals
                .computeIfAbsent(row.getString(1), unused -> new HashMap<>())
                .put(Names.constant(TableCounter.class, row.getString(2)), row.getLong(3)));
    return totals;
  }

  /** Returns the release in which each table was profiled, if the same columns were hidden then. */
  public Map<String, Long> statisticsReleases(String secrecy) {
    return database.map(
        "SELECT table_name, release FROM weir_surveys WHERE secrecy = ?",
        row -> row.getString(1),
        row -> row.getLong(2),
        secrecy);
  }

  public Optional<TableStatistics> statistics(String table, String secrecy) {
    return database.first(
        "SELECT survey FROM weir_surveys WHERE table_name = ? AND secrecy = ?",
        CatalogDatabase.json(TableStatistics.class),
        table,
        secrecy);
  }

  public void put(String table, String secrecy, TableStatistics survey) {
    database.update(
        "DELETE FROM weir_surveys WHERE table_name = ? OR secrecy <> ?", table, secrecy);
    database.insert("weir_surveys", table, survey.release(), secrecy, Json.compact(survey));
  }
}
