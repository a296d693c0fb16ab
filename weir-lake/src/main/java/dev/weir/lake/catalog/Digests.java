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
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The catalog's summaries of runs and verdicts, which spare reports from reading the verdicts. */
public final class Digests {
  private final Database database;

  public Digests(Database database) {
    this.database = database;
  }

  /** The last run that is summarised. */
  public long latestRun() {
    return database.number("SELECT max(run) FROM weir_runs");
  }

  /** Takes what the run reported beside its verdicts as {@code rest}. */
  public void addRun(RunSummary summary, RunResult rest) {
    database.update(
        "INSERT INTO weir_runs VALUES (?, ?, ?)",
        summary.run(),
        Json.compact(summary),
        Json.compact(rest));
  }

  public RunResult restOf(long run) {
    return read(RunResult.class, "SELECT rest FROM weir_runs WHERE run = ?", run).get(0);
  }

  /** The newest first. */
  public List<RunSummary> runs(long until, int most) {
    return read(
        RunSummary.class,
        "SELECT summary FROM weir_runs WHERE run <= ? ORDER BY run DESC LIMIT ?",
        until,
        most);
  }

  public void add(VerdictSummary digest) {
    database.update(
        "INSERT INTO weir_digests VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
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

  /** That of a delivery; for null, the last one of the table itself, such as a product's build. */
  public Optional<VerdictSummary> of(String table, @Nullable Long delivery) {
    return read(
            VerdictSummary.class,
            "SELECT digest FROM weir_digests WHERE table_name = ? AND delivery = ? ORDER BY run"
                + " DESC LIMIT 1",
            table,
            key(delivery))
        .stream()
        .findFirst();
  }

  private static long key(@Nullable Long delivery) {
    return delivery == null ? 0 : delivery;
  }

  /** The newest first. */
  public List<VerdictSummary> latest(String table, long until, int most) {
    return read(
        VerdictSummary.class,
        "SELECT digest FROM weir_digests WHERE table_name = ? AND run <= ? ORDER BY run DESC,"
            + " delivery DESC LIMIT ?",
        table,
        until,
        most);
  }

  /** Makes a table's digests anew, once their verdicts have changed. */
  public void renew(String table) {
    History history = new History(database);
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

  /** The newest first. */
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

  /** By table. */
  public Map<String, Map<TableCounter, Long>> totals() {
    Map<String, Map<TableCounter, Long>> totals = new TreeMap<>();
    database.forEach(
        "SELECT table_name, total, amount FROM weir_totals",
        row ->
            Map.entry(
                row.getString(1),
                Map.of(Names.constant(TableCounter.class, row.getString(2)), row.getLong(3))),
        row ->
            totals.computeIfAbsent(row.getKey(), unused -> new HashMap<>()).putAll(row.getValue()));
    return totals;
  }

  /** The release of each table's survey, among those made under this secrecy. */
  public Map<String, Long> surveyed(String secrecy) {
    return database
        .query(
            "SELECT table_name, release FROM weir_surveys WHERE secrecy = ?",
            row -> Map.entry(row.getString(1), row.getLong(2)),
            secrecy)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  public Optional<TableStatistics> survey(String table, String secrecy) {
    return read(
            TableStatistics.class,
            "SELECT survey FROM weir_surveys WHERE table_name = ? AND secrecy = ?",
            table,
            secrecy)
        .stream()
        .findFirst();
  }

  public void put(String table, String secrecy, TableStatistics survey) {
    database.update(
        "DELETE FROM weir_surveys WHERE table_name = ? OR secrecy <> ?", table, secrecy);
    database.update(
        "INSERT INTO weir_surveys VALUES (?, ?, ?, ?)",
        table,
        survey.release(),
        secrecy,
        Json.compact(survey));
  }

  private <T> List<T> read(Class<T> type, String sql, Object... parameters) {
    return database.query(sql, row -> Json.read(row.getString(1), type), parameters);
  }
}
