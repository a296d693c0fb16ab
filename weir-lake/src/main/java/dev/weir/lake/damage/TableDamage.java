package dev.weir.lake.damage;

import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.Collection;
import java.util.Map;

/**
 * Describes a file of a table that is not as Weir wrote it.
 *
 * @param table the project's table, even if the file belongs to its quarantine or its history
 * @param path the file's path within the lake
 * @param finding what is wrong, as a sentence
 * @param repair how to settle it, as a sentence
 */
public record TableDamage(String table, String path, String finding, String repair) {
  /** Returns the damage that runs have found and that has not been repaired since, by table. */
  public static Map<String, TableDamage> recorded(CatalogDatabase database) {
    return database.map(
        "SELECT table_name, path, finding, repair FROM weir_damage ORDER BY table_name",
        row -> row.getString(1),
        row ->
            new TableDamage(
                row.getString(1), row.getString(2), row.getString(3), row.getString(4)));
  }

  /** Replaces all recorded damage. Call it in a transaction. */
  public static void record(CatalogDatabase database, Collection<TableDamage> all) {
    database.update("DELETE FROM weir_damage");
    all.forEach(
        one -> database.insert("weir_damage", one.table, one.path, one.finding, one.repair));
  }

  public String message() {
    return finding + " " + repair;
  }
}
