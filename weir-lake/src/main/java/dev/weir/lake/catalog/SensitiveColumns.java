package dev.weir.lake.catalog;

import dev.weir.core.Names;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.sensitivity.SensitivityMemory;
import dev.weir.core.sensitivity.SensitivityMemory.Marking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The catalog's copy of the {@link SensitivityMemory}. */
public final class SensitiveColumns {
  private final Database database;

  public SensitiveColumns(Database database) {
    this.database = database;
  }

  public SensitivityMemory read() {
    Map<ColumnName, Marking> markings = new TreeMap<>();
    database.forEach(
        "SELECT table_name, column_name, marking FROM weir_markings",
        row ->
            Map.entry(
                new ColumnName(row.getString(1), row.getString(2)),
                Names.constant(Marking.class, row.getString(3))),
        entry -> markings.put(entry.getKey(), entry.getValue()));
    Map<ColumnName, Set<ColumnName>> lineage = new TreeMap<>();
    database.forEach(
        "SELECT table_name, column_name, source_table, source_column FROM weir_lineage",
        row ->
            Map.entry(
                new ColumnName(row.getString(1), row.getString(2)),
                new ColumnName(row.getString(3), row.getString(4))),
        edge ->
            lineage.computeIfAbsent(edge.getKey(), unused -> new TreeSet<>()).add(edge.getValue()));
    return new SensitivityMemory(markings, lineage);
  }

  /** The columns that were sensitive when format 1 last wrote to the lake. Nothing changes them. */
  public Set<ColumnName> ofFormat1() {
    return Set.copyOf(
        database.query(
            "SELECT table_name, column_name FROM weir_sensitive",
            row -> new ColumnName(row.getString(1), row.getString(2))));
  }

  /** Call it in a transaction. */
  public void replace(SensitivityMemory stored, SensitivityMemory memory) {
    if (!stored.markings().equals(memory.markings())) {
      database.update("DELETE FROM weir_markings");
      database.updateEach(
          "INSERT INTO weir_markings VALUES (?, ?, ?)",
          memory.markings().entrySet().stream()
              .<List<?>>map(
                  entry ->
                      List.of(
                          entry.getKey().table(),
                          entry.getKey().column(),
                          Names.of(entry.getValue())))
              .toList());
    }
    List<List<?>> edges = new ArrayList<>();
    memory
        .lineage()
        .forEach(
            (column, sources) ->
                sources.stream()
                    .filter(
                        source -> !stored.lineage().getOrDefault(column, Set.of()).contains(source))
                    .forEach(
                        source ->
                            edges.add(
                                List.of(
                                    column.table(),
                                    column.column(),
                                    source.table(),
                                    source.column()))));
    database.updateEach("INSERT INTO weir_lineage VALUES (?, ?, ?, ?)", edges);
  }
}
