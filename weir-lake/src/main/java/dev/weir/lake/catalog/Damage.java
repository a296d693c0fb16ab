package dev.weir.lake.catalog;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A file of a table that is not as Weir wrote it.
 *
 * @param table the project's table, also where the file is of its quarantine or its history
 * @param path of the file, within the lake
 * @param finding a sentence
 * @param repair how to settle it, as a sentence
 */
public record Damage(String table, String path, String finding, String repair) {
  /** What runs have found and what has not been repaired since, by table. */
  public static Map<String, Damage> recorded(Database database) {
    Map<String, Damage> all = new TreeMap<>();
    database.forEach(
        "SELECT table_name, path, finding, repair FROM weir_damage",
        row -> new Damage(row.getString(1), row.getString(2), row.getString(3), row.getString(4)),
        damage -> all.put(damage.table(), damage));
    return all;
  }

  /** Makes these the only records. Call it in a transaction. */
  public static void record(Database database, Collection<Damage> all) {
    database.update("DELETE FROM weir_damage");
    database.updateEach(
        "INSERT INTO weir_damage VALUES (?, ?, ?, ?)",
        all.stream()
            .<List<?>>map(one -> List.of(one.table(), one.path(), one.finding(), one.repair()))
            .toList());
  }

  public String message() {
    return finding + " " + repair;
  }
}
