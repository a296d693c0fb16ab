package dev.weir.formats.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.sql.Sql;
import dev.weir.formats.json.JsonLayout.Orientation;
import dev.weir.formats.keyed.KeyedFormat;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.keyed.TextRecordReader;
import dev.weir.formats.keyed.Utf8Buffer;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the records of a JSON document one after another. It must be valid as a whole. */
final class JsonDocumentReader extends TextRecordReader {
  static final String TWICE =
      "the key that leads to the records is there twice. Have it sent once.";

  private final JsonParser parser;
  private final JsonLayout layout;
  private final IndexColumn index;
  private final JsonPathCursor records;
  private boolean started;

  /** Reads the index that stands beside the rows, in step with them. */
  private @Nullable JsonDocumentReader labels;

  JsonDocumentReader(KeyedFormat.Text text, ReadOptions options, JsonLayout layout) {
    this(text.open(options.encoding()), options, layout);
    if (layout.orientation() == Orientation.ROWS && index.name() != null) {
      List<String> beside =
          Sql.concat(
              layout.path().subList(0, layout.path().size() - 1), List.of(JsonOutline.INDEX));
      labels =
          new JsonDocumentReader(
              text.preview(options.encoding()), options, JsonLayout.records(beside));
    }
  }

  private JsonDocumentReader(Utf8Buffer buffer, ReadOptions options, JsonLayout layout) {
    super(buffer, options.record() == null ? layout.path() : List.of());
    this.parser = parser(buffer);
    this.layout = layout;
    this.index = IndexColumn.of(layout, options.expected());
    this.records = new JsonPathCursor(parser, layout.path());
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
      switch (layout.orientation()) {
        case MEMBERS -> readMember(row);
        case ROWS, ROWS_UNDER_HEADER -> readArray(row);
        default ->
            JsonRecordParser.read(
                parser,
                row,
                key ->
                    layout.index() != null && key.equals(JsonOutline.INDEX) ? index.name() : key);
      }
      buffer.release(parser.currentLocation().getByteOffset());
      return true;
    } catch (IOException e) {
      throw broken(buffer, parser, e);
    }
  }

  private void readMember(KeyedRow row) throws IOException {
    if (index.name() != null) {
      String key = parser.currentName();
      ColumnShape.Kind kind = index.isNumber() ? ColumnShape.Kind.NUMBER : ColumnShape.Kind.STRING;
      row.put(index.name(), kind, key.toCharArray(), 0, key.length());
    }
    parser.nextToken();
    JsonRecordParser.read(parser, row);
  }

  private void readArray(KeyedRow row) throws IOException {
    if (labels != null && labels.toRecord()) {
      JsonRecordParser.put(requireNonNull(index.name()), labels.parser, row);
    }
    if (parser.currentToken() != JsonToken.START_ARRAY) {
      parser.skipChildren().finishToken();
      row.fail("is not a JSON array, as the other records are");
      return;
    }
    List<String> columns = layout.columns();
    int count = 0;
    for (; parser.nextToken() != JsonToken.END_ARRAY; count++) {
      if (count < columns.size()) {
        JsonRecordParser.put(columns.get(count), parser, row);
      } else {
        parser.skipChildren();
      }
    }
    if (count != columns.size()) {
      row.fail("has " + Plural.of(count, "value") + " for " + Plural.of(columns.size(), "column"));
    }
  }

  private boolean toRecord() throws IOException {
    boolean hasMembers = layout.orientation() == Orientation.MEMBERS;
    if (!started && (hasMembers || layout.orientation() == Orientation.ROWS_UNDER_HEADER)) {
      records.next();
      if (!hasMembers) {
        parser.skipChildren();
      }
    }
    started = true;
    if (hasMembers && parser.nextToken() == JsonToken.FIELD_NAME) {
      return true;
    }
    JsonPathCursor.Stop stop = records.next();
    if (stop == JsonPathCursor.Stop.NOTHING_AT_PATH) {
      throw buffer.refusal(
          parser.currentLocation().getLineNr(),
          "found nothing at '"
              + String.join(".", layout.path())
              + "'. Set `record` to the keys that lead to the records, such as data.orders.");
    }
    if (!records.isFound()) {
      throw buffer.refusal(1, "the file is empty. JSON with no records is [].");
    }
    if (stop == JsonPathCursor.Stop.RECORD && hasMembers) {
      throw buffer.refusal(parser.currentLocation().getLineNr(), TWICE);
    }
    return stop == JsonPathCursor.Stop.RECORD;
  }

  @Override
  public boolean listsColumns() {
    return switch (layout.orientation()) {
      case ROWS, ROWS_UNDER_HEADER -> true;
      // An index of row numbers is the mark of pandas, which writes its nulls.
      default -> layout.index() != null && layout.index().areRowNumbers();
    };
  }

  @Override
  public List<String> notes() {
    List<String> how =
        switch (layout.orientation()) {
          case MEMBERS -> List.of("each member is a record");
          case ROWS -> List.of("each array is a record");
          case ROWS_UNDER_HEADER -> List.of("each array is a record, and the first is the header");
          default -> List.of();
        };
    return Sql.concat(super.notes(), how, index.notes());
  }

  @Override
  public void close() {
    super.close();
    if (labels != null) {
      labels.close();
    }
  }
}
