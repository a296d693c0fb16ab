package dev.weir.core.input;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.sql.Relation;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands text values from Java to an engine, as a {@link Relation.TextFile}. */
public final class StagingWriter implements AutoCloseable {
  private final Path file;
  private final List<String> columns;
  private final Writer out;
  private boolean multiline;

  public StagingWriter(Scratch scratch, List<String> columns) {
    this.file = scratch.newFile("staged.csv");
    this.columns = columns;
    try {
      this.out = Files.newBufferedWriter(file);
    } catch (IOException e) {
      throw WeirException.cannot("write " + file, e);
    }
  }

  /** Adds a record with one value for each column. */
  public void add(long position, List<? extends @Nullable Object> values) {
    StringBuilder record = new StringBuilder().append(position);
    for (Object value : values) {
      String text = value == null ? "" : value.toString();
      multiline |= text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0;
      record.append(",\"").append(text.replace("\"", "\"\"")).append('"');
    }
    try {
      out.append(record).append('\n');
    } catch (IOException e) {
      throw WeirException.cannot("write " + file, e);
    }
  }

  /** Returns the records, which can be read once this writer is closed. */
  public Relation relation() {
    return new Relation.TextFile(file, ',', columns, multiline);
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw WeirException.cannot("write " + file, e);
    }
  }
}
