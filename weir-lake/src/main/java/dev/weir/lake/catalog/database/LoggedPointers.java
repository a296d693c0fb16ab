package dev.weir.lake.catalog.database;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.lake.store.LakeStorage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares the pointers to the metadata of Weir's own tables with the lake's files. */
record LoggedPointers(CatalogDatabase database, LakeStorage storage) {
  private static final String ROW =
      " WHERE catalog_name = 'weir' AND table_namespace = ? AND table_name = ?";

  /** The path is within the lake, and so holds wherever the lake was when it was written. */
  private record Pointer(
      String namespace,
      String table,
      String location,
      @Nullable String previous,
      @Nullable String type) {
    String path() {
      return namespace + "/" + table + "/metadata/" + DataFile.baseName(location);
    }
  }

  private List<Pointer> all() {
    return database.query(
        "SELECT table_namespace, table_name, metadata_location, previous_metadata_location,"
            + " iceberg_type FROM iceberg_tables WHERE catalog_name = 'weir' AND metadata_location"
            + " IS NOT NULL",
        row ->
            new Pointer(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getString(5)));
  }

  /** Only Weir's files have checksums. */
  private List<Pointer> own() {
    return Lists.filter(
        all(),
        pointer ->
            database.number("SELECT count(*) FROM weir_checksums WHERE path = ?", pointer.path())
                > 0);
  }

  /** Returns the names of the tables that are not Weir's. */
  List<String> others() {
    List<Pointer> own = own();
    return all().stream()
        .filter(pointer -> !own.contains(pointer))
        .map(pointer -> pointer.namespace + "." + pointer.table)
        .sorted()
        .toList();
  }

  private boolean exists(Pointer pointer) {
    return storage.find(storage.root() + "/" + pointer.path()).isPresent();
  }

  /** Refuses a catalog that is newer than the log, if it is newer than the tables' files too. */
  void requireFiles() {
    for (Pointer pointer : own()) {
      if (!exists(pointer)) {
        throw WeirException.couldNotRun(
            "Cannot use %s: it is newer than the lake's files, which lack %s. Restore the newer"
                + " files. Or, to go back to what the files hold, delete catalog.db or name an"
                + " empty database under 'catalog', and then: %s",
            database.backend().name(), pointer.path(), CatalogDamageException.REPAIR);
      }
    }
  }

  /**
   * Gives this replica what other engines have changed in the catalog since it was logged: their
   * own tables, and a new tag on one of Weir's. Returns false if the catalog has lost the pointer
   * of one of Weir's tables, which then stays as it was logged.
   */
  boolean absorb(CatalogDatabase catalog) {
    List<Pointer> live = new LoggedPointers(catalog, storage).all();
    List<Pointer> lost =
        Lists.filter(own(), logged -> live.stream().noneMatch(now -> follows(now, logged)));
    CatalogTables.ICEBERG.forEach(table -> CatalogTables.copy(table, catalog, database));
    for (Pointer pointer : lost) {
      database.update("DELETE FROM iceberg_tables" + ROW, pointer.namespace, pointer.table);
      database.insert(
          "iceberg_tables",
          "weir",
          pointer.namespace,
          pointer.table,
          pointer.location,
          pointer.previous,
          pointer.type);
    }
    return lost.isEmpty();
  }

  private boolean follows(Pointer now, Pointer logged) {
    return now.namespace.equals(logged.namespace)
        && now.table.equals(logged.table)
        && (now.equals(logged) || (!now.path().equals(logged.path()) && exists(now)));
  }
}
