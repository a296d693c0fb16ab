package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.core.WeirException;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.keyed.TextRecordReader;
import dev.weir.formats.keyed.Utf8Buffer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON Lines that have records at a path in each line. A line that is broken, or lacks the
 * path, is one malformed record.
 */
final class JsonEnvelopeLinesReader extends TextRecordReader {
  private final List<String> path;
  private final Deque<Span> pending = new ArrayDeque<>();
  private Span current = new Span(0, 0);

  private record Span(int from, int to) {}

  JsonEnvelopeLinesReader(Utf8Buffer buffer, List<String> path) {
    super(buffer, List.of());
    this.path = path;
  }

  @Override
  public boolean next(KeyedRow row) {
    while (pending.isEmpty()) {
      if (!buffer.nextLine()) {
        return false;
      }
      current = new Span(buffer.lineStart(), buffer.lineEnd());
      String fault = findRecords();
      if (fault != null) {
        pending.clear();
        row.fail(fault);
        return true;
      }
    }
    current = pending.remove();
    try (JsonParser parser = parser()) {
      parser.nextToken();
      JsonRecordParser.read(parser, row);
    } catch (IOException e) {
      row.fail("the JSON " + JsonRecordParser.problem(e, current.from() - buffer.lineStart() + 1));
    }
    return true;
  }

  /** Returns why the line is malformed, if it is. */
  private @Nullable String findRecords() {
    try (JsonParser parser = parser()) {
      try {
        JsonPathCursor records = new JsonPathCursor(parser, path);
        JsonPathCursor.Stop stop = records.next();
        for (; stop == JsonPathCursor.Stop.RECORD; stop = records.next()) {
          int from = (int) parser.currentTokenLocation().getByteOffset();
          parser.skipChildren().finishToken();
          pending.add(
              new Span(
                  current.from() + from,
                  current.from() + (int) parser.currentLocation().getByteOffset()));
        }
        return stop == JsonPathCursor.Stop.END
            ? null
            : "has nothing at '"
                + String.join(".", path)
                + "', where `record` says that the records are";
      } catch (IOException e) {
        return "the JSON " + JsonRecordParser.problem(e, parser.currentLocation().getColumnNr());
      }
    } catch (IOException e) {
      throw WeirException.cannot("read JSON", e);
    }
  }

  private JsonParser parser() throws IOException {
    return KeyedRow.JSON.createParser(
        buffer.bytes(), current.from(), current.to() - current.from());
  }

  @Override
  public String raw() {
    return new String(buffer.bytes(), current.from(), current.to() - current.from(), UTF_8);
  }
}
