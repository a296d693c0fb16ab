package dev.weir.jdbc.file;

import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ErasableFormat;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Registers the format that {@code from: database} delivers, without loading its reader. */
public final class SnapshotFormat implements ErasableFormat {
  /** The extension of a delivery from a database. */
  public static final String EXTENSION = "snapshot";

  @Override
  public List<String> extensions() {
    return List.of(EXTENSION);
  }

  @Override
  public String name() {
    return "";
  }

  @Override
  public Records read(List<DataFile> files, ReadOptions options, EngineSession session) {
    if (files.size() > 1) {
      throw WeirException.invalid("Snapshots of a database are read one at a time. Name one file.");
    }
    return SnapshotRecords.read(files.get(0), session);
  }

  @Override
  public void copyWithout(DataFile file, long[] positions, OutputStream out) throws IOException {
    SnapshotLines.copyWithout(SnapshotFile.read(file), positions, out);
  }
}
