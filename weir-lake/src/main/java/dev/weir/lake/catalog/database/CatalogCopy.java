package dev.weir.lake.catalog.database;

import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Set;

/** Copies what a run reads of a catalog on a server into an empty one. */
record CatalogCopy(CatalogDatabase from, CatalogDatabase to) {
  /** These grow with every run, and only the Data Docs and the alerts read them. */
  private static final Set<String> OF_REPORTS =
      Set.of("weir_runs", "weir_digests", "weir_surveys", "weir_outbox");

  /** The copy keeps its own format version, because format 1 only lacks some tables. */
  void copy() {
    boolean isCurrent = CatalogSchema.version(from) == CatalogSchema.FORMAT_VERSION;
    for (String table : Sql.concat(CatalogTables.all(to), List.of("weir_log"))) {
      boolean isNeeded = !table.equals("weir_lake") && !OF_REPORTS.contains(table);
      if (isNeeded && (isCurrent || from.number(from.backend().tablesNamed(), table) > 0)) {
        CatalogTables.copy(table, from, to);
      }
    }
  }
}
