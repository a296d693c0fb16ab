package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.weir.core.input.ColumnShape;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.formats.keyed.KeyedRow;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns one JSON value into a row. */
final class JsonRecordParser {
  private JsonRecordParser() {}

  /** Reads the whole of the value that starts at the parser's token. */
  static void read(JsonParser parser, KeyedRow row) throws IOException {
    read(parser, row, key -> key);
  }

  /** The function names the column of each key, or gives null to leave that key out. */
  static void read(JsonParser parser, KeyedRow row, Function<String, @Nullable String> columnOf)
      throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      parser.skipChildren().finishToken();
      row.fail("is not a JSON object");
      return;
    }
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      parser.nextToken();
      String column = columnOf.apply(key);
      if (column == null) {
        parser.skipChildren();
      } else {
        put(column, parser, row);
      }
    }
  }

  /** Reads the value that starts at the parser's token into one column. */
  static void put(String column, JsonParser parser, KeyedRow row) throws IOException {
    if (isNull(parser, row)) {
      row.putNull(column);
    } else if (parser.currentToken().isStructStart()) {
      NestedJsonCopier.put(column, parser, row);
    } else {
      char[] text = parser.getTextCharacters();
      row.put(
          column, ColumnShape.scalar(parser), text, parser.getTextOffset(), parser.getTextLength());
    }
  }

  /** Python writes a missing number as NaN. It also writes Infinity, which fails the row. */
  static boolean isNull(JsonParser parser, KeyedRow row) throws IOException {
    if (parser.currentToken() != JsonToken.VALUE_NUMBER_FLOAT) {
      return parser.currentToken() == JsonToken.VALUE_NULL;
    }
    char last = parser.getTextCharacters()[parser.getTextOffset() + parser.getTextLength() - 1];
    if (last > '9' && last != 'N') {
      row.fail("has an infinite number, which JSON does not allow");
    }
    return last > '9';
  }

  /** Completes "the JSON ...". The parser's own message could quote sensitive data. */
  static String problem(IOException failure, int column) {
    if (failure instanceof StreamConstraintsException) {
      return "is nested more than " + KeyedRecordReader.DEEPEST + " deep, or has an overlong key";
    }
    return failure instanceof JsonEOFException
            || String.valueOf(failure.getMessage()).startsWith("Unexpected end-of-input")
        ? "is cut short"
        : "is not valid near column " + column;
  }
}
