package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import dev.weir.core.WeirException;
import dev.weir.formats.keyed.KeyedFormat;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.keyed.Utf8Buffer;
import java.io.IOException;
import java.util.List;

/** The records at a path in a file that must be valid as a whole. */
final class JsonDocumentReader implements KeyedRecordReader {
  private final Utf8Buffer tape;
  private final JsonParser parser;
  private final List<String> path;
  private final boolean guessed;
  private final JsonPathCursor records;
  private long line;
  private long start;
  private long end;

  JsonDocumentReader(Utf8Buffer tape, List<String> path, boolean guessed) {
    this.tape = tape;
    this.parser = parser(tape);
    this.path = path;
    this.guessed = guessed;
    this.records = new JsonPathCursor(parser, path);
  }

  static JsonParser parser(Utf8Buffer tape) {
    try {
      return KeyedRow.JSON.createParser(tape);
    } catch (IOException e) {
      throw WeirException.cannot("read JSON", e);
    }
  }

  static WeirException broken(Utf8Buffer tape, JsonParser parser, IOException failure) {
    JsonLocation location = parser.currentLocation();
    return tape.refusal(
        location.getLineNr(),
        "the JSON "
            + JsonRecordParser.problem(failure, location.getColumnNr())
            + ", so no record of it can be trusted. Have the file sent again, whole and valid.");
  }

  @Override
  public boolean next(KeyedRow row) {
    try {
      if (!toRecord()) {
        return false;
      }
      start = parser.currentTokenLocation().getByteOffset();
      tape.hold(start);
      line = tape.line();
      JsonRecordParser.read(parser, row);
      end = parser.currentLocation().getByteOffset();
      tape.release(end);
      return true;
    } catch (IOException e) {
      throw broken(tape, parser, e);
    }
  }

  private boolean toRecord() throws IOException {
    JsonPathCursor.Stop stop = records.next();
    if (stop == JsonPathCursor.Stop.NOTHING_AT_PATH) {
      throw tape.refusal(
          parser.currentLocation().getLineNr(),
          "found nothing at '"
              + String.join(".", path)
              + "'. Set `record` to the keys that lead to the records, such as data.orders.");
    }
    if (!records.isFound()) {
      throw tape.refusal(1, "the file is empty. JSON with no records is [].");
    }
    return stop == JsonPathCursor.Stop.RECORD;
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public String raw() {
    return tape.text(start, end);
  }

  @Override
  public List<String> notes() {
    return KeyedFormat.notes(tape, guessed ? path : List.of());
  }

  @Override
  public void close() {
    tape.close();
  }
}
