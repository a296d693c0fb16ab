package dev.weir.formats.csv;

import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.WorkerTask;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.formats.text.Utf8Input;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds the raw text of CSV records by splitting their files again.
 *
 * @param options what each file was read with
 */
record CsvRawText(
    List<DataFile> files,
    List<ReadOptions> options,
    RecordOffsetIndex offsets,
    EngineSession session)
    implements Records.RawText {
  @Override
  public Relation of(Relation positions) {
    return session.runOnWorker(positions, this::copy);
  }

  private Relation copy(WorkerTask.Positions positions) {
    try (StagingWriter out = new StagingWriter(session.scratch(), List.of(Records.RAW));
        Cursor cursor = new Cursor()) {
      positions.forEach(position -> cursor.copy(position, out));
      return out.relation();
    }
  }

  private final class Cursor implements AutoCloseable {
    private @Nullable CsvRecordSplitter records;
    private @Nullable Utf8Input input;
    private long latest = -1;

    void copy(long position, StagingWriter out) {
      if (position == latest) {
        return;
      }
      int index = Position.fileIndex(position);
      if (records == null || index != Position.fileIndex(latest)) {
        close();
        input = new Utf8Input(files.get(index), options.get(index).encoding(), new AtomicLong());
        records = CsvFile.open(input, options.get(index)).records();
      }
      offsets.skipTowards(position, records);
      long line = Position.line(position);
      while (records.line != line) {
        if (!records.next() || records.line > line) {
          throw WeirException.couldNotRun(
              "%s changed while it was being read: no record starts on line %s now. Run again once"
                  + " it is complete.",
              files.get(index).name(), line);
        }
      }
      out.add(position, List.of(records.raw()));
      latest = position;
    }

    @Override
    public void close() {
      if (input != null) {
        input.close();
      }
    }
  }
}
