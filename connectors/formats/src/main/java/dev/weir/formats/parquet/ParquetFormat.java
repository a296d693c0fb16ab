package dev.weir.formats.parquet;

import static dev.weir.core.parquet.ParquetFooter.MAGIC;

import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.nio.file.Path;
import java.util.List;

/** Hands Parquet files to the engine, which reads them itself, once their pages are verified. */
public final class ParquetFormat implements Format {
  private static final int MANY_FILES = 16;
  private static final long SMALL_FILE_BYTES = 256 << 10;

  @Override
  public List<String> extensions() {
    return List.of("parquet", "pq");
  }

  @Override
  public String name() {
    return "Parquet";
  }

  @Override
  public Match match(FileHead head) {
    // A CSV header may start with the same letters. A file that is cut short has a page after them.
    boolean isParquet =
        head.start().startsWith(MAGIC + "\u0015")
            || (head.start().startsWith(MAGIC) && head.end().equals(MAGIC));
    return isParquet ? Match.SIGNATURE : Match.NONE;
  }

  @Override
  public boolean isReadByEngine() {
    return true;
  }

  @Override
  public Records read(List<DataFile> files, ReadOptions options, EngineSession session) {
    List<Path> paths = files.stream().map(file -> file.path().toAbsolutePath()).toList();
    Relation plain = new Relation.ParquetFiles(paths, false, /* outside= */ true);
    Relation numbered = new Relation.ParquetFiles(paths, true, /* outside= */ true);
    try {
      Schema schema = session.engine().describe(plain);
      for (String name : schema.names()) {
        if (Position.isReserved(name)) {
          throw WeirException.badData(
              "the column '" + name + "' has a name that Weir reserves. Rename it.");
        }
      }
      for (DataFile file : files) {
        ParquetPageVerifier pages = ParquetPageVerifier.of(file);
        pages.verifyRowCounts();
        // A cluster's workers verify the pages that they read.
        if (session.engine().cluster().isEmpty()) {
          pages.verifyChecksums();
        }
      }
      if (paths.size() >= MANY_FILES
          && paths.stream().mapToLong(path -> path.toFile().length()).sum()
              < paths.size() * SMALL_FILE_BYTES) {
        // Opening them costs more than reading them, and each query would open them again.
        Materialized joined = session.materialize(numbered);
        return Records.typed(joined.rows(), schema, joined.count());
      }
      return Records.typed(numbered, schema, session.engine().count(plain));
    } catch (EngineException e) {
      if (e.fault() == EngineException.Fault.MACHINE) {
        throw e;
      }
      String message = e.getMessage();
      for (int i = 0; i < files.size(); i++) {
        message = message.replace(paths.get(i).toString(), files.get(i).name());
      }
      throw WeirException.badData(
          e.isDamagedFile()
              ? message
              : "this is not whole Parquet (" + message + "). Have it written or sent again.");
    }
  }
}
