package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.weir.core.input.ColumnShape;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.formats.keyed.KeyedRow;
import java.io.IOException;

/** Turns one JSON value into a row. */
final class JsonRecordParser {
  private JsonRecordParser() {}

  /** Reads the whole of the value that starts at the parser's token. */
  static void read(JsonParser parser, KeyedRow row) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      parser.skipChildren().finishToken();
      row.fail("is not a JSON object");
      return;
    }
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      JsonToken token = parser.nextToken();
      if (token == JsonToken.VALUE_NULL) {
        row.putNull(key);
      } else if (token.isStructStart()) {
        NestedJsonCopier.put(key, parser, row);
      } else {
        char[] text = parser.getTextCharacters();
        row.put(
            key, ColumnShape.scalar(parser), text, parser.getTextOffset(), parser.getTextLength());
      }
    }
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
