package dev.weir.core.engine;

import dev.weir.core.sql.Relation;
import java.nio.file.Path;
import java.util.List;

/** Describes a Parquet file that an engine wrote. */
public record WrittenFile(Path path, long rows) {
  /** Returns the rows of a working file, for the engine that wrote it. */
  public Materialized materialized() {
    return new Materialized(new Relation.ParquetFiles(List.of(path), false), rows);
  }
}
