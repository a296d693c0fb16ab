package dev.weir.lake.catalog;

import dev.weir.lake.catalog.database.CatalogDatabase;
import dev.weir.lake.damage.TableDamage;
import java.util.Collection;
import java.util.Map;

/** Stores the damage that runs have found. */
public record DamageStore(CatalogDatabase database) {
  /** Returns the damage that runs have found and that has not been repaired since, by table. */
  public Map<String, TableDamage> recorded() {
    return database.map(
        "SELECT table_name, path, finding, repair FROM weir_damage ORDER BY table_name",
        row -> row.getString(1),
        row ->
            new TableDamage(
                row.getString(1), row.getString(2), row.getString(3), row.getString(4)));
  }

  /** Replaces all recorded damage. Call it in a transaction. */
  public void record(Collection<TableDamage> all) {
    database.update("DELETE FROM weir_damage");
    all.forEach(
        one ->
            database.insert("weir_damage", one.table(), one.path(), one.finding(), one.repair()));
  }
}
