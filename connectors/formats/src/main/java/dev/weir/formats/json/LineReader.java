package dev.weir.formats.json;

import dev.weir.formats.keyed.KeyedFormat;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.formats.keyed.Utf8Buffer;
import java.util.List;

/** Reads records of which none goes past the end of its line. */
abstract class LineReader implements KeyedRecordReader {
  final Utf8Buffer tape;

  LineReader(Utf8Buffer tape) {
    this.tape = tape;
  }

  @Override
  public final long line() {
    return tape.line();
  }

  @Override
  public final List<String> notes() {
    return KeyedFormat.notes(tape, List.of());
  }

  @Override
  public final void close() {
    tape.close();
  }
}
