package dev.weir.lake.catalog;

import dev.weir.core.result.Decision;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Stores what operators have decided. A decision is never removed. */
public record DecisionStore(CatalogDatabase database) {
  private static final String SELECT =
      "SELECT kind, table_name, delivery, decided_by, decided_at, reason, release, details, terms"
          + " FROM weir_decisions ";

  /** Call it in the transaction that carries the decision out. */
  public void add(Decision decision) {
    database.insert(
        "weir_decisions",
        database.number("SELECT MAX(id) FROM weir_decisions") + 1,
        decision.kind(),
        decision.table(),
        decision.delivery(),
        decision.who(),
        decision.at(),
        decision.reason(),
        decision.release(),
        decision.details(),
        decision.terms());
  }

  /** Returns all decisions, the oldest first. */
  public List<Decision> all() {
    return database.query(SELECT + "ORDER BY id", DecisionStore::read);
  }

  /**
   * Returns a table's decisions of one kind, the oldest first. Those about the deliveries of a
   * dropped table of that name do not count.
   */
  public List<Decision> of(Decision.Kind kind, String table) {
    return database.query(
        SELECT
            + "WHERE kind = ? AND table_name = ? AND NOT EXISTS (SELECT 1 FROM weir_deliveries d"
            + " WHERE d.delivery = weir_decisions.delivery AND d.table_name <>"
            + " weir_decisions.table_name) ORDER BY id",
        DecisionStore::read,
        kind,
        table);
  }

  /** Returns the latest decisions about a table, or about any if it is null, the newest first. */
  public List<Decision> latest(@Nullable String table, int most) {
    String newest = "ORDER BY id DESC LIMIT " + most;
    return table == null
        ? database.query(SELECT + newest, DecisionStore::read)
        : database.query(SELECT + "WHERE table_name = ? " + newest, DecisionStore::read, table);
  }

  private static Decision read(ResultSet row) throws SQLException {
    return new Decision(
        Decision.Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT)),
        row.getString("table_name"),
        CatalogDatabase.optionalLong(row, "delivery"),
        row.getString("decided_by"),
        row.getString("decided_at"),
        row.getString("reason"),
        CatalogDatabase.optionalLong(row, "release"),
        row.getString("details"),
        row.getString("terms"));
  }

  /** Returns the number of decisions of one kind. */
  public long count(Decision.Kind kind) {
    return database.number("SELECT count(*) FROM weir_decisions WHERE kind = ?", kind);
  }
}
