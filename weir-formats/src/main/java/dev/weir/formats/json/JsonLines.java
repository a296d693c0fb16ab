package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.formats.keyed.KeyedFormat;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.keyed.RecordReader;
import dev.weir.formats.keyed.Tape;
import java.io.IOException;
import java.util.List;

/** One record on each line. Each has its own parser, so that none can damage the next. */
final class JsonLines implements RecordReader {
  private final Tape tape;

  JsonLines(Tape tape) {
    this.tape = tape;
  }

  @Override
  public boolean next(KeyedRow row) {
    if (!tape.nextLine()) {
      return false;
    }
    int length = tape.lineEnd() - tape.lineStart();
    try (JsonParser parser = KeyedRow.JSON.createParser(tape.bytes(), tape.lineStart(), length)) {
      parser.nextToken();
      JsonRecord.read(parser, row);
      if (parser.nextToken() != null) {
        row.fail("has more than one JSON value");
      }
    } catch (IOException e) {
      int column =
          e instanceof JsonProcessingException located && located.getLocation() != null
              ? located.getLocation().getColumnNr()
              : 1;
      row.fail("the JSON " + JsonRecord.problem(e, column));
    }
    return true;
  }

  static boolean isObject(String line) {
    try (JsonParser parser = KeyedRow.JSON.createParser(line)) {
      return parser.nextToken() == JsonToken.START_OBJECT
          && parser.skipChildren().nextToken() == null;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public long line() {
    return tape.line();
  }

  @Override
  public String raw() {
    return new String(tape.bytes(), tape.lineStart(), tape.lineEnd() - tape.lineStart(), UTF_8);
  }

  @Override
  public List<String> notes() {
    return KeyedFormat.notes(tape, List.of());
  }

  @Override
  public void close() {
    tape.close();
  }
}
