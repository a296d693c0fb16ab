package dev.weir.formats.keyed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.sql.Sql;
import java.util.List;

/** Reads records from a {@link Utf8Buffer}, which knows the line and the text of the latest. */
public abstract class TextRecordReader implements KeyedRecordReader {
  protected final Utf8Buffer buffer;
  private final List<String> foundPath;

  /** The path is empty unless the reader found the records there without being told. */
  protected TextRecordReader(Utf8Buffer buffer, List<String> foundPath) {
    this.buffer = buffer;
    this.foundPath = foundPath;
  }

  @Override
  public long line() {
    return buffer.line();
  }

  @Override
  public String raw() {
    return buffer.latestRecord();
  }

  @Override
  public List<String> notes() {
    return Sql.concat(
        buffer.charset().equals(UTF_8) ? List.of() : List.of("encoding " + buffer.charset().name()),
        foundPath.isEmpty() ? List.of() : List.of("records at " + String.join(".", foundPath)));
  }

  @Override
  public void close() {
    buffer.close();
  }
}
