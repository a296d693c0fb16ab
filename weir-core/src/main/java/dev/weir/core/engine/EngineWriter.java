package dev.weir.core.engine;

import dev.weir.core.sql.Relation;
import java.util.List;

/** Writes the rows of a relation as Parquet files. An {@link Engine} that can do so offers one. */
public interface EngineWriter {
  /** Writes a scratch file. Only this engine may read it, as {@link Relation.ParquetFiles}. */
  WrittenFile writeWorkingFile(Relation relation);

  /** Writes data files for a table, and returns those that hold rows. */
  List<WrittenFile> writeTable(Relation relation, TableWriteSpec spec);
}
