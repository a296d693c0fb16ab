package dev.weir.formats;

import dev.weir.core.Scratch;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Relation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects malformed records, in a file that exists only if there are any. */
public final class MalformedRecords implements AutoCloseable {
  private final Scratch scratch;
  private @Nullable StagingWriter writer;
  private long count;

  public MalformedRecords(Scratch scratch) {
    this.scratch = scratch;
  }

  public void add(long position, String raw, String reason) {
    if (writer == null) {
      writer = new StagingWriter(scratch, List.of(Records.RAW, Records.REASON));
    }
    writer.add(position, List.of(raw, reason));
    count++;
  }

  public long count() {
    return count;
  }

  public Relation relation() {
    return writer == null ? Records.NONE_MALFORMED : writer.relation();
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.close();
    }
  }
}
