package dev.weir.lake.catalog;

import dev.weir.core.result.Decision;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Stores which raw copies have lost records, and the hashes that keep those records out. */
public record ErasureStore(CatalogDatabase database) {
  /**
   * Says how far a table's new deliveries have been searched for erased records.
   *
   * @param contract the fingerprint of the contract under which the open ones were read
   */
  public record Searched(long delivery, String contract) {}

  /** Returns the number of records that each rewritten copy has lost, by its path. */
  public Map<String, Long> counts() {
    return database.map(
        "SELECT raw, records FROM weir_erased_copies",
        row -> row.getString(1),
        row -> row.getLong(2));
  }

  /** Returns how many records have been erased from a delivery's own raw copy. */
  public long count(Delivery delivery) {
    return database.number(
        "SELECT max(records) FROM weir_erased_copies WHERE raw = ?", delivery.raw());
  }

  /** Returns the copy that has taken the place of a table's file, if that is kept no longer. */
  public Optional<String> copyInPlaceOf(String table, String sha256) {
    String copy =
        "SELECT raw FROM weir_erased_copies WHERE table_name = ? AND sha256 = ? ORDER BY records"
            + " DESC, raw";
    String kept = "SELECT count(*) FROM weir_deliveries WHERE sha256 = ? AND raw LIKE ?";
    return database
        .text(copy, table, sha256)
        .filter(unused -> database.number(kept, sha256, "raw/" + table + "/" + sha256 + "/%") == 0);
  }

  /** Gives a delivery a copy that has so many records fewer than its present one. */
  public void replace(Delivery delivery, String raw, long records) {
    database.upsert(
        "weir_erased_copies",
        "raw",
        "table_name, sha256, records, to_delete",
        raw,
        delivery.table(),
        delivery.sha256(),
        count(delivery) + records,
        delivery.raw());
    database.update("UPDATE weir_deliveries SET raw = ? WHERE delivery = ?", raw, delivery.id());
  }

  /** Returns the old copies that may still be in the lake, although no delivery needs them. */
  public List<String> toDelete() {
    return database.query(
        "SELECT to_delete FROM weir_erased_copies WHERE to_delete <> '' AND to_delete NOT IN"
            + " (SELECT raw FROM weir_deliveries)",
        row -> row.getString(1));
  }

  public void setDeleted() {
    database.update("UPDATE weir_erased_copies SET to_delete = '' WHERE to_delete <> ''");
  }

  /** Forgets the rewritten copies that have been replaced in their turn. */
  public void forgetUnused() {
    database.update(
        "DELETE FROM weir_erased_copies WHERE raw NOT IN (SELECT raw FROM weir_deliveries)");
  }

  /** Gives a readmission another listing of its records. */
  public void setListing(long readmission, String raw) {
    database.update(
        "UPDATE weir_decisions SET terms = ? WHERE kind = ? AND delivery = ?",
        raw,
        Decision.Kind.READMIT,
        readmission);
  }

  /** Returns the rules by which a table's erased records have been hashed. */
  public List<String> rules(String table) {
    return database.query(
        "SELECT DISTINCT rule FROM weir_erased_hashes WHERE table_name = ? ORDER BY rule",
        row -> row.getString(1),
        table);
  }

  public void forEachHash(String table, String rule, Consumer<String> action) {
    database.forEach(
        "SELECT hash FROM weir_erased_hashes WHERE table_name = ? AND rule = ?",
        row -> action.accept(row.getString(1)),
        table,
        rule);
  }

  public void addHashes(String table, String rule, Collection<String> hashes) {
    database.updateEach(
        "INSERT INTO weir_erased_hashes VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        hashes,
        hash -> List.of(table, rule, hash));
  }

  /** Returns an entry for each table that has had an erasure. */
  public Map<String, Searched> searched() {
    return database.map(
        "SELECT table_name, delivery, contract FROM weir_erased_tables",
        row -> row.getString(1),
        row -> new Searched(row.getLong(2), row.getString(3)));
  }

  public void setSearched(String table, Searched searched) {
    database.upsert(
        "weir_erased_tables",
        "table_name",
        "delivery, contract",
        table,
        searched.delivery(),
        searched.contract());
  }

  /** Returns the numbers of a table's deliveries that are above one. */
  public List<Long> deliveriesAfter(String table, long delivery) {
    // The concatenation keeps SQLite on the index of numbers, which skips the earlier ones.
    return database.query(
        "SELECT delivery FROM weir_deliveries WHERE delivery > ? AND table_name || '' = ? AND state"
            + " NOT IN ('applied', 'reverted') ORDER BY delivery",
        row -> row.getLong(1),
        delivery,
        table);
  }
}
