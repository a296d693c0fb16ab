package dev.weir.lake.catalog;

import dev.weir.core.Json;
import dev.weir.core.WeirException;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Release;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ObjLongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Stores the releases, the state in which each left its tables, and every verdict. */
public record ReleaseHistory(CatalogDatabase database) {

  /** Says when a release was the latest, and which tables it or the next one changed. */
  public record Superseded(long release, Instant from, Instant until, Set<String> tables) {}

  /** Returns the latest release, or 0 before the first. */
  public long latestRelease() {
    return database.number("SELECT max(release) FROM weir_releases");
  }

  /** Returns the first release that has not expired, or 0 if there is none. */
  long oldestRelease() {
    return database.number("SELECT min(release) FROM weir_releases WHERE expired_at IS NULL");
  }

  /** Returns the releases that have not expired, the oldest first. */
  public List<Long> kept() {
    return database.query(
        "SELECT release FROM weir_releases WHERE expired_at IS NULL ORDER BY release",
        row -> row.getLong(1));
  }

  /** Returns the first release from this one on that has not expired. */
  public long keptFrom(long release) {
    return database.number(
        "SELECT min(release) FROM weir_releases WHERE expired_at IS NULL AND release >= ?",
        release);
  }

  /** Returns the releases that have not expired, except the latest, the newest first. */
  public List<Superseded> superseded() {
    return database.query(
        "SELECT r.release, r.published_at, n.published_at, r.tables, n.tables FROM weir_releases r"
            + " JOIN weir_releases n ON n.release = r.release + 1 WHERE r.expired_at IS NULL ORDER"
            + " BY r.release DESC",
        row ->
            new Superseded(
                row.getLong(1),
                Instant.parse(row.getString(2)),
                Instant.parse(row.getString(3)),
                Set.copyOf(Sql.concat(names(row.getString(4)), names(row.getString(5))))));
  }

  public void expire(Collection<Long> releases) {
    String now = database.now();
    database.updateEach(
        "UPDATE weir_releases SET expired_at = ? WHERE release = ?",
        releases,
        release -> List.of(now, release));
  }

  /** Returns when each expired release was removed. */
  public Map<Long, String> expiries() {
    return database.map(
        "SELECT release, expired_at FROM weir_releases WHERE expired_at IS NOT NULL",
        row -> row.getLong(1),
        row -> row.getString(2));
  }

  /** Refuses a release that a user named if it never existed or has expired. */
  public void requireKept(long release) {
    long oldest = oldestRelease();
    long latest = latestRelease();
    String kept =
        latest == 0
            ? "Nothing has been published yet."
            : oldest == latest
                ? "The only release is " + latest + "."
                : "The releases are " + oldest + " to " + latest + ".";
    if (release < 1 || release > latest) {
      throw WeirException.invalid("There is no release " + release + ". " + kept);
    }
    long next = keptFrom(release);
    if (next != release) {
      String sql =
          "SELECT max(release) FROM weir_releases WHERE expired_at IS NULL AND release < ?";
      String nearest =
          "The nearest that are kept are " + database.number(sql, release) + " and " + next + ".";
      throw WeirException.invalid(
          "Release " + release + " has expired. " + (release < oldest ? kept : nearest));
    }
  }

  /** Returns the latest releases, the newest first. */
  public List<Release> releases(long most) {
    return database.query(
        "SELECT release, published_at, tables, restores FROM weir_releases ORDER BY release DESC"
            + " LIMIT ?",
        row ->
            new Release(
                row.getLong(1),
                row.getString(2),
                names(row.getString(3)),
                CatalogDatabase.optionalLong(row, "restores")),
        most);
  }

  /** Returns the tables by name, as the latest release left them. */
  public Map<String, TableState> tables() {
    return tables(Long.MAX_VALUE);
  }

  /** Returns the tables of a release. The state that a drop wrote is that of no table. */
  public Map<String, TableState> tables(long release) {
    Map<String, TableState> tables = new TreeMap<>();
    database.forEach(
        // This skips from name to name along the index. GROUP BY would read every release.
        """
        WITH RECURSIVE names (name) AS (
          SELECT min(table_name) FROM weir_tables
          UNION ALL
          SELECT (SELECT min(table_name) FROM weir_tables WHERE table_name > name)
          FROM names WHERE name IS NOT NULL)
        SELECT t.* FROM names CROSS JOIN weir_tables t WHERE t.table_name = name AND t.as_of =
          (SELECT max(as_of) FROM weir_tables WHERE table_name = name AND as_of <= ?)
          AND NOT EXISTS
          (SELECT 1 FROM weir_generations WHERE table_name = name AND generation = t.as_of)\
        """,
        row -> tables.put(row.getString("table_name"), TableState.read(row)),
        release);
    return tables;
  }

  public GenerationStore generations() {
    return new GenerationStore(database);
  }

  /** Adds a release. For a rollback, {@code restores} is the release whose state it has. */
  public void addRelease(long release, List<TableState> changed, @Nullable Long restores) {
    database.update(
        "INSERT INTO weir_releases (release, published_at, tables, restores) VALUES (?, ?, ?, ?)",
        release,
        database.now(),
        Json.compact(changed.stream().map(TableState::name).toList()),
        restores);
    changed.forEach(table -> table.insert(database, release));
  }

  public String publishedAt(long release) {
    return database
        .text("SELECT published_at FROM weir_releases WHERE release = ?", release)
        .orElseThrow();
  }

  /** Keeps those of a run's outcomes that have a verdict. */
  public void addRun(List<Outcome> outcomes) {
    long run = latestRun() + 1;
    List<List<?>> rows = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      if (outcome.verdict() != null) {
        rows.add(
            Arrays.asList(
                run, rows.size(), outcome.table(), outcome.delivery(), Json.compact(outcome)));
      }
    }
    database.updateEach("INSERT INTO weir_outcomes VALUES (?, ?, ?, ?, ?)", rows, row -> row);
  }

  /** Returns the last run that judged something, or 0 if none has. */
  public long latestRun() {
    return database.number("SELECT max(run) FROM weir_outcomes");
  }

  public List<Outcome> outcomesOf(long run) {
    return outcomes("run = ? ORDER BY place", run);
  }

  /** Returns a delivery's outcome in a run or, for null, that of the table itself. */
  public Outcome outcome(long run, String table, @Nullable Long delivery) {
    String condition =
        "run = ? AND table_name = ? AND coalesce(delivery, 0) = ? ORDER BY place DESC";
    return outcomes(condition, run, table, delivery == null ? 0 : delivery).get(0);
  }

  /** Returns the last verdict on a delivery. */
  public Optional<Verdict> verdict(Delivery delivery) {
    String condition = "table_name = ? AND delivery = ? ORDER BY run DESC LIMIT 1";
    return outcomes(condition, delivery.table(), delivery.id()).stream()
        .findFirst()
        .map(Outcome::verdict);
  }

  /** Returns the latest builds of a product, the newest first. */
  public List<Outcome> builds(String table, int most) {
    String condition = "table_name = ? AND delivery IS NULL AND run > ? ORDER BY run DESC LIMIT ?";
    return outcomes(condition, table, generations().lastRunBefore(table), most);
  }

  /** Returns a table's last outcomes up to a run, the newest first. */
  public List<Outcome> lastOutcomes(String table, long run, int most) {
    String condition =
        "table_name = ? AND run > ? AND run <= ? ORDER BY run DESC, place DESC LIMIT ?";
    return outcomes(condition, table, generations().lastRunBefore(table), run, most);
  }

  /** Returns the last outcome of a delivery up to a run. */
  public Optional<Outcome> lastOutcome(String table, long delivery, long run) {
    String condition = "table_name = ? AND delivery = ? AND run <= ? ORDER BY run DESC LIMIT 1";
    return outcomes(condition, table, delivery, run).stream().findFirst();
  }

  /** Hands each kept outcome to a consumer, with the run that reached it. */
  public void forEachOutcome(ObjLongConsumer<Outcome> consumer) {
    database.forEach(
        "SELECT run, outcome FROM weir_outcomes ORDER BY run, place",
        row -> consumer.accept(Json.read(row.getString(2), Outcome.class), row.getLong(1)));
  }

  /** Changes every kept outcome, and returns the tables of those that then differ. */
  public Set<String> rewrite(UnaryOperator<Outcome> change) {
    Set<String> tables = new TreeSet<>();
    String at = "run = ? AND place = ?";
    for (List<Long> key :
        database.query(
            "SELECT run, place FROM weir_outcomes",
            row -> List.of(row.getLong(1), row.getLong(2)))) {
      Outcome kept = outcomes(at, key.toArray()).get(0);
      Outcome changed = change.apply(kept);
      if (!changed.equals(kept)) {
        database.update(
            "UPDATE weir_outcomes SET outcome = ? WHERE " + at,
            Json.compact(changed),
            key.get(0),
            key.get(1));
        tables.add(kept.table());
      }
    }
    return tables;
  }

  private List<Outcome> outcomes(String condition, Object... parameters) {
    return database.records(
        Outcome.class, "SELECT outcome FROM weir_outcomes WHERE " + condition, parameters);
  }

  static List<String> names(String json) {
    return JsonConfigParser.parse(json, "the catalog").items().stream().map(Node::text).toList();
  }
}
