package dev.weir.lake.catalog;

import dev.weir.core.Names;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.sensitivity.SensitivityMemory;
import dev.weir.core.sensitivity.SensitivityMemory.Marking;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Stores which columns are or were sensitive, and which columns are derived from which. */
public record SensitivityStore(CatalogDatabase database) {

  public SensitivityMemory read() {
    Map<ColumnName, Marking> markings = new TreeMap<>();
    database.forEach(
        "SELECT table_name, column_name, marking FROM weir_markings",
        row -> markings.put(column(row, 1), Names.constant(Marking.class, row.getString(3))));
    Map<ColumnName, Set<ColumnName>> lineage = new TreeMap<>();
    database.forEach(
        "SELECT table_name, column_name, source_table, source_column FROM weir_lineage",
        row ->
            lineage.computeIfAbsent(column(row, 1), unused -> new TreeSet<>()).add(column(row, 3)));
    return new SensitivityMemory(markings, lineage);
  }

  private static ColumnName column(ResultSet row, int first) throws SQLException {
    return new ColumnName(row.getString(first), row.getString(first + 1));
  }

  /** Returns the columns that were sensitive when format 1 last wrote to the lake. */
  public Set<ColumnName> ofFormat1() {
    return Set.copyOf(
        database.query(
            "SELECT table_name, column_name FROM weir_sensitive", row -> column(row, 1)));
  }

  /** Writes what {@code memory} has beyond {@code stored}. Call it in a transaction. */
  public void replace(SensitivityMemory stored, SensitivityMemory memory) {
    if (!stored.markings().equals(memory.markings())) {
      database.update("DELETE FROM weir_markings");
      database.updateEach(
          "INSERT INTO weir_markings VALUES (?, ?, ?)",
          memory.markings().entrySet(),
          entry -> List.of(entry.getKey().table(), entry.getKey().column(), entry.getValue()));
    }
    for (Map.Entry<ColumnName, Set<ColumnName>> entry : memory.lineage().entrySet()) {
      ColumnName column = entry.getKey();
      for (ColumnName source : entry.getValue()) {
        if (!stored.lineage().getOrDefault(column, Set.of()).contains(source)) {
          database.insert(
              "weir_lineage", column.table(), column.column(), source.table(), source.column());
        }
      }
    }
  }
}
