package dev.weir.lake.catalog;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.RunSummary;
import dev.weir.core.journal.TableCounter;
import dev.weir.core.journal.TableStatistics;
import dev.weir.core.journal.VerdictSummary;
import dev.weir.core.result.Outcome;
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
        .records(RunResult.class, "SELECT rest FROM weir_runs WHERE run = ?", run)
        .get(0);
  }

  /** Returns the summaries up to a run, the newest first. */
  public List<RunSummary> runs(long until, int most) {
    return database.records(
        RunSummary.class,
        "SELECT summary FROM weir_runs WHERE run <= ? ORDER BY run DESC LIMIT ?",
        until,
        most);
  }

  public void add(VerdictSummary summary) {
    database.insert(
        "weir_digests",
        summary.table(),
        summary.run(),
        key(summary.delivery()),
        summary.day(),
        summary.count(status -> status == Status.PASSED),
        summary.count(Status::blocks),
        summary.count(status -> status != Status.UNDECIDED),
        Json.compact(summary));
  }

  public void remove(VerdictSummary summary) {
    database.update(
        "DELETE FROM weir_digests WHERE table_name = ? AND run = ? AND delivery = ?",
        summary.table(),
        summary.run(),
        key(summary.delivery()));
  }

  /** Returns a delivery's summary or, for null, the last one of the table itself. */
  public Optional<VerdictSummary> of(String table, @Nullable Long delivery) {
    String sql =
        "SELECT digest FROM weir_digests WHERE table_name = ? AND delivery = ? ORDER BY run DESC"
            + " LIMIT 1";
    return database
        .text(sql, table, key(delivery))
        .map(json -> Json.read(json, VerdictSummary.class));
  }

  private static long key(@Nullable Long delivery) {
    return delivery == null ? 0 : delivery;
  }

  /** Returns a table's summaries up to a run, the newest first. */
  public List<VerdictSummary> latest(String table, long until, int most) {
    return database.records(
        VerdictSummary.class,
        "SELECT digest FROM weir_digests WHERE table_name = ? AND run <= ? ORDER BY run DESC,"
            + " delivery DESC LIMIT ?",
        table,
        until,
        most);
  }

  /** Summarises a table's verdicts again, after they have changed. */
  public void summariseAgain(String table) {
    ReleaseHistory history = new ReleaseHistory(database);
    for (VerdictSummary old : latest(table, Long.MAX_VALUE, Integer.MAX_VALUE)) {
      remove(old);
      Outcome outcome = history.outcome(old.run(), table, old.delivery());
      add(VerdictSummary.of(old.run(), outcome, LocalDate.parse(old.day())));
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
    String sql = "SELECT survey FROM weir_surveys WHERE table_name = ? AND secrecy = ?";
    return database.text(sql, table, secrecy).map(json -> Json.read(json, TableStatistics.class));
  }

  public void put(String table, String secrecy, TableStatistics statistics) {
    database.update(
        "DELETE FROM weir_surveys WHERE table_name = ? OR secrecy <> ?", table, secrecy);
    database.insert("weir_surveys", table, statistics.release(), secrecy, Json.compact(statistics));
  }
}
