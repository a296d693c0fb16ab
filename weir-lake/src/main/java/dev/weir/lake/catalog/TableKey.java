package dev.weir.lake.catalog;

import java.util.Optional;

/** Identifies an Iceberg table in the catalog. */
public record TableKey(String namespace, String table) {
  /** Returns the key of the table whose folder holds a path of the lake. */
  public static Optional<TableKey> holding(String path) {
    String[] parts = path.split("/", 3);
    return parts.length < 2 ? Optional.empty() : Optional.of(new TableKey(parts[0], parts[1]));
  }

  /** Returns the table's folder within the lake. */
  public String folder() {
    return namespace + "/" + table;
  }

  public boolean holds(String path) {
    return path.startsWith(folder() + "/");
  }

  @Override
  public String toString() {
    return namespace + "." + table;
  }
}
