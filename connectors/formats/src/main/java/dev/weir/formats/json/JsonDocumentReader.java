package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import dev.weir.core.WeirException;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.keyed.TextRecordReader;
import dev.weir.formats.keyed.Utf8Buffer;
import java.io.IOException;
import java.util.List;

/** Reads the records at a path in a JSON document, which must be valid as a whole. */
final class JsonDocumentReader extends TextRecordReader {
  private final JsonParser parser;
  private final List<String> path;

  private final JsonPathCursor records;

  JsonDocumentReader(Utf8Buffer buffer, List<String> path, boolean guessed) {
    super(buffer, guessed ? path : List.of());
    this.parser = parser(buffer);
    this.path = path;

    this.records = new JsonPathCursor(parser, path);
  }

  static JsonParser parser(Utf8Buffer buffer) {
    try {
      return KeyedRow.JSON.createParser(buffer);
    } catch (IOException e) {
      throw WeirException.cannot("read JSON", e);
    }
  }

  static WeirException broken(Utf8Buffer buffer, JsonParser parser, IOException failure) {
    JsonLocation location = parser.currentLocation();
    return buffer.refusal(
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
      buffer.hold(parser.currentTokenLocation().getByteOffset());
      JsonRecordParser.read(parser, row);
      buffer.release(parser.currentLocation().getByteOffset());
      return true;
    } catch (IOException e) {
      throw broken(buffer, parser, e);
    }
  }

  private boolean toRecord() throws IOException {
    JsonPathCursor.Stop stop = records.next();
    if (stop == JsonPathCursor.Stop.NOTHING_AT_PATH) {
      throw buffer.refusal(
          parser.currentLocation().getLineNr(),
          "found nothing at '"
              + String.join(".", path)
              + "'. Set `record` to the keys that lead to the records, such as data.orders.");
    }
    if (!records.isFound()) {
      throw buffer.refusal(1, "the file is empty. JSON with no records is [].");
    }
    return stop == JsonPathCursor.Stop.RECORD;
  }
}
