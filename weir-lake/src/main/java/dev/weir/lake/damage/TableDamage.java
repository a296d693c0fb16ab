package dev.weir.lake.damage;

/**
 * Describes a file of a table that is not as Weir wrote it.
 *
 * @param table the project's table, even if the file belongs to its quarantine or its history
 * @param path the file's path within the lake
 * @param finding what is wrong, as a sentence
 * @param repair how to settle it, as a sentence
 */
public record TableDamage(String table, String path, String finding, String repair) {
  String message() {
    return finding + " " + repair;
  }
}
