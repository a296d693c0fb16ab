package dev.weir.pipeline.publish;

import dev.weir.core.engine.TableName;
import dev.weir.lake.catalog.BaselineStore;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.pipeline.read.TableSpellings;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A release whose files are written, but which no reader sees yet.
 *
 * @param restores the release whose state a rollback brings back; otherwise null
 * @param tables the new state of each table that changes
 * @param files the Iceberg tables that hold their rows, quarantine, history and violations
 * @param loads the new counts of the deliveries that it loads, replaces or undoes
 * @param generations the tables that it drops or brings back, each with the generation that
 *     follows; see {@link dev.weir.lake.catalog.GenerationStore}
 */
public record StagedRelease(
    long number,
    @Nullable Long restores,
    List<TableState> tables,
    Map<TableName, StagedTable> files,
    List<LoadRecord> loads,
    List<TableSpellings.Update> spellings,
    List<BaselineStore.Entry> baselines,
    Map<String, Long> generations) {
  /** Creates a release that drops no table and brings none back. */
  public StagedRelease(
      long number,
      @Nullable Long restores,
      List<TableState> tables,
      Map<TableName, StagedTable> files,
      List<LoadRecord> loads,
      List<TableSpellings.Update> spellings,
      List<BaselineStore.Entry> baselines) {
    this(number, restores, tables, files, loads, spellings, baselines, Map.of());
  }

  public StagedRelease {
    generations = Map.copyOf(generations);
    tables = List.copyOf(tables);
    loads = List.copyOf(loads);
    spellings = List.copyOf(spellings);
    baselines = List.copyOf(baselines);
    files = Collections.unmodifiableMap(new LinkedHashMap<>(files));
  }
}
