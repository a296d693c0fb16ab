package dev.weir.lake.catalog;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.NaturalOrder;
import dev.weir.core.origin.Source;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.database.CatalogDatabase;
import dev.weir.lake.store.RawCopy;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores the deliveries with their states, and what was last seen at each path of a source. */
public record DeliveryStore(CatalogDatabase database) {
  private static final String OPEN = "state IN ('pending', 'waiting', 'blocked', 'held')";

  /** A readmission has an entry, but no place in its table's order or history. */
  private static final String NO_READMISSION = "state NOT IN ('applied', 'reverted')";

  /** Java sorts, because SQLite and PostgreSQL share no collation for numbers in text. */
  private static final Comparator<Delivery> IN_ORDER =
      Comparator.comparingLong(Delivery::arrival)
          .thenComparing(Delivery::path, NaturalOrder::compare)
          .thenComparingLong(Delivery::id);

  /** Describes what was last seen at a path of a source. */
  public record Seen(String version, String sha256) {}

  /** Returns what was last seen at each path. */
  public Map<String, Seen> seen(String table) {
    return database.map(
        "SELECT path, version, sha256 FROM weir_files WHERE table_name = ?",
        row -> row.getString(1),
        row -> new Seen(row.getString(2), row.getString(3)),
        table);
  }

  public boolean hasSeen(String table, Source.Arrival arrival) {
    String sql = "SELECT version FROM weir_files WHERE table_name = ? AND path = ?";
    return database.text(sql, table, arrival.path()).filter(arrival::hasVersion).isPresent();
  }

  public void recordSeen(String table, String path, Seen seen) {
    database.upsert(
        "weir_files",
        "table_name, path",
        "version, sha256",
        table,
        path,
        seen.version(),
        seen.sha256());
  }

  public RemovedRowStore removedRows() {
    return new RemovedRowStore(database);
  }

  /** Returns how far a table's topic has been read. */
  public Optional<String> cursor(String table) {
    return database.text("SELECT place FROM weir_cursors WHERE table_name = ?", table);
  }

  public void setCursor(String table, String cursor) {
    database.upsert("weir_cursors", "table_name", "place", table, cursor);
  }

  /**
   * Returns the arrival number for new deliveries. The last one is used again if its run stopped
   * before it judged anything, so that a drop is not split in two.
   *
   * @param isTaken whether the coming run takes up a table; the others may stay unjudged for long
   */
  public long nextArrival(Predicate<String> isTaken) {
    long last = database.number("SELECT max(arrival) FROM weir_deliveries");
    String unjudged =
        "SELECT DISTINCT table_name FROM weir_deliveries WHERE arrival = ? AND state = 'pending'"
            + " AND "
            + GenerationStore.IS_PRESENT;
    return database.query(unjudged, row -> row.getString(1), last).stream().anyMatch(isTaken)
        ? last
        : last + 1;
  }

  /** Returns the new delivery's number. */
  public long add(String table, Source.Arrival arrival, long order, RawCopy copy) {
    return add(table, arrival.path(), arrival.batch(), order, copy);
  }

  public long add(String table, String path, String batch, long order, RawCopy copy) {
    long id = nextNumber();
    String now = database.now();
    database.update(
        "INSERT INTO weir_deliveries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', ?, NULL, NULL, NULL,"
            + " NULL, NULL)",
        id,
        table,
        path,
        batch,
        order,
        copy.sha256(),
        copy.bytes(),
        copy.path(),
        now,
        DeliveryState.PENDING,
        now);
    return id;
  }

  /** Returns the number that the next entry gets. It holds for as long as the lake is locked. */
  public long nextNumber() {
    return database.number("SELECT max(delivery) FROM weir_deliveries") + 1;
  }

  /** Enters a readmission. Its records stay in the counts of the deliveries that brought them. */
  public void addReadmission(String table, String path, RawCopy copy, String summary) {
    database.update(
        "UPDATE weir_deliveries SET state = ?, reason = ?, delivered = 0 WHERE delivery = ?",
        DeliveryState.APPLIED,
        summary,
        add(table, path, "", 0, copy));
  }

  /** Enters a file that a manifest lists and that has not come, so that none overtakes it. */
  public void announce(String table, Source.Arrival arrival, long order) {
    recordSeen(table, arrival.path(), new Seen("", ""));
    add(table, arrival, order, new RawCopy("", 0, ""));
  }

  /** Gives an announced delivery its bytes. */
  public void fill(Delivery announced, RawCopy copy) {
    database.update(
        "UPDATE weir_deliveries SET sha256 = ?, bytes = ?, raw = ?, arrived_at = ?, state = ?,"
            + " reason = '' WHERE delivery = ?",
        copy.sha256(),
        copy.bytes(),
        copy.path(),
        database.now(),
        DeliveryState.PENDING,
        announced.id());
  }

  /** Takes back an announcement. The next manifest that lists the file makes it anew. */
  public void withdraw(Delivery announced) {
    update(
        announced.outcome(
            DeliveryState.SUPERSEDED, "No manifest lists it any longer.", null, database.clock()));
    database.update(
        "DELETE FROM weir_files WHERE table_name = ? AND path = ?",
        announced.table(),
        announced.path());
  }

  /** Returns why the last run could not take all of a table's files. */
  public Optional<Outcome> stall(String table) {
    String sql = "SELECT outcome FROM weir_stalls WHERE table_name = ?";
    return database.text(sql, table).map(json -> Json.read(json, Outcome.class));
  }

  public void setStall(String table, @Nullable Outcome stall) {
    database.update("DELETE FROM weir_stalls WHERE table_name = ?", table);
    if (stall != null) {
      database.insert("weir_stalls", table, Json.compact(stall));
    }
  }

  /** Records a delivery's new state. Its counts stay if it was not judged again. */
  public void update(Outcome outcome) {
    Verdict verdict = outcome.verdict();

    database.update(
        """
        UPDATE weir_deliveries SET changed_at = CASE WHEN state = ? THEN changed_at ELSE ? END,
          state = ?, reason = ?, delivered = coalesce(?, delivered)
        WHERE delivery = ?\
        """,
        outcome.state(),
        outcome.at(),
        outcome.state(),
        outcome.reason(),
        verdict == null || verdict.failed(Verdict.UNDONE) ? null : verdict.delivered(),
        outcome.delivery());
  }

  /** Returns the deliveries that a run has yet to publish, in the order in which they apply. */
  public List<Delivery> open(String table) {
    // With this filter in SQL, SQLite may choose an index that reads all of the table's deliveries.
    return open().stream().filter(delivery -> delivery.table().equals(table)).toList();
  }

  public List<Delivery> open() {
    return sorted(OPEN + " AND " + GenerationStore.IS_PRESENT);
  }

  public List<Delivery> published(String table) {
    return sorted("table_name = ? AND state = 'published'", table);
  }

  /** Returns the deliveries that came from a path, the oldest first. */
  public List<Delivery> atPath(String table, String path) {
    return where(
        "table_name = ? AND path = ? AND " + NO_READMISSION + " ORDER BY delivery", table, path);
  }

  /** Returns all open deliveries and the latest closed ones, the newest first. */
  public List<Delivery> recent(String table, int closed) {
    // Each of two queries can stop early in an index, however old the table is.
    List<Delivery> latest =
        where(
            "table_name = ? AND NOT "
                + OPEN
                + " AND "
                + NO_READMISSION
                + " ORDER BY delivery DESC LIMIT ?",
            table,
            closed);
    return Stream.concat(open(table).stream(), latest.stream())
        .sorted(IN_ORDER.reversed())
        .toList();
  }

  /** Returns the latest deliveries that were loaded, the newest first. */
  public List<Delivery> lastLoaded(String table, int most) {
    // The concatenation keeps SQLite off the index of states, which cannot stop early.
    return where(
        "table_name = ? AND state || '' IN ('published', 'replaced') ORDER BY delivery DESC LIMIT"
            + " ?",
        table,
        most);
  }

  public Optional<Delivery> find(long id) {
    return where("delivery = ?", id).stream().findFirst();
  }

  public Delivery byId(long id) {
    return where("delivery = ?", id).get(0);
  }

  public List<Delivery> all(String table) {
    return sorted("table_name = ? AND " + NO_READMISSION, table);
  }

  public List<Delivery> all() {
    return where("true ORDER BY delivery");
  }

  private List<Delivery> sorted(String condition, Object... parameters) {
    return where(condition, parameters).stream().sorted(IN_ORDER).toList();
  }

  private List<Delivery> where(String condition, Object... parameters) {
    return database.query(
        "SELECT * FROM weir_deliveries WHERE " + condition, DeliveryStore::read, parameters);
  }

  private static Delivery read(ResultSet row) throws SQLException {
    String filedAs = row.getString("table_name");
    String table = GenerationStore.tableOf(filedAs);
    DeliveryState state = Names.constant(DeliveryState.class, row.getString("state"));
    // The stored state stays, for a rollback that brings the table back.
    boolean isDropped =
        !table.equals(filedAs) && (state.isOpen() || state == DeliveryState.PUBLISHED);
    return new Delivery(
        row.getLong("delivery"),
        table,
        row.getString("path"),
        row.getString("batch"),
        row.getLong("arrival"),
        row.getString("sha256"),
        row.getLong("bytes"),
        row.getString("raw"),
        row.getString("arrived_at"),
        isDropped ? DeliveryState.DROPPED : state,
        isDropped ? "Its table was dropped." : row.getString("reason"),
        row.getString("changed_at"),
        CatalogDatabase.optionalLong(row, "release"),
        CatalogDatabase.optionalLong(row, "delivered"),
        CatalogDatabase.optionalLong(row, "loaded"),
        CatalogDatabase.optionalLong(row, "quarantined"));
  }
}
