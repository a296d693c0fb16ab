package dev.weir.core.engine;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.sql.Relation;
import java.util.List;

/** What any piece of work on data needs. */
public record Workbench(Engine engine, Scratch scratch, Progress progress)
    implements AutoCloseable {
  @Override
  public void close() {
    try (scratch) {
      engine.close();
    }
  }

  /** Computes a relation once, so that it is cheap and the same each time it is read. */
  public Kept keep(Relation relation) {
    WrittenFile file = engine.write(relation, scratch.newFile("kept.parquet"), null);
    return new Kept(new Relation.ParquetFiles(List.of(file.path()), false), file);
  }

  /** A relation that has been computed into a file. */
  public record Kept(Relation rows, WrittenFile file) {}
}
