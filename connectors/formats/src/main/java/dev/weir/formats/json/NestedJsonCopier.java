package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.weir.core.input.ColumnShape;
import dev.weir.formats.keyed.KeyedRow;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** Copies a list or an object as JSON without spaces, in which numbers keep their digits. */
final class NestedJsonCopier {
  private final StringBuilder json = new StringBuilder(256);
  private final JsonParser parser;
  private final KeyedRow row;
  // This hashes the value's structure: everything but the values of its scalars.
  private long outline;

  private NestedJsonCopier(JsonParser parser, KeyedRow row) {
    this.parser = parser;
    this.row = row;
  }

  /** Reads the value that starts at the parser's token into the row. */
  static void put(String key, JsonParser parser, KeyedRow row) throws IOException {
    NestedJsonCopier value = new NestedJsonCopier(parser, row);
    value.copy();
    row.putJson(key, value.json.toString(), value.outline);
  }

  private void copy() throws IOException {
    JsonToken token =
        JsonRecordParser.isNull(parser, row) ? JsonToken.VALUE_NULL : parser.currentToken();
    note(token.id());
    switch (token) {
      case START_OBJECT -> copyMembers();
      case START_ARRAY -> {
        json.append('[');
        for (String comma = ""; parser.nextToken() != JsonToken.END_ARRAY; comma = ",") {
          json.append(comma);
          copy();
        }
        end(']');
      }
      case VALUE_STRING -> {
        note(ColumnShape.scalar(parser) == ColumnShape.Kind.STRING ? 0 : 1);
        note(ColumnShape.isLikeThousands(parser.getText().strip()) ? 1 : 0);
        note(ColumnShape.isBare(parser.getText().strip()) ? 1 : 0);
        quote(parser.getText());
      }
      case VALUE_NULL -> json.append("null");
      default -> {
        note(ColumnShape.isLikeThousands(parser.getText()) ? 1 : 0);
        json.append(parser.getText());
      }
    }
  }

  private void copyMembers() throws IOException {
    json.append('{');
    Set<String> keys = new HashSet<>();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      json.append(keys.isEmpty() ? "" : ",");
      if (!keys.add(key)) {
        row.fail("has a key twice in a nested object");
      }
      note(-key.length());
      for (int at = 0; at < key.length(); at++) {
        note(key.charAt(at));
      }
      quote(key);
      json.append(':');
      parser.nextToken();
      copy();
    }
    end('}');
  }

  private void quote(String text) {
    json.append('"');
    JsonStringEncoder.getInstance().quoteAsString(text, json);
    json.append('"');
  }

  private void end(char bracket) {
    json.append(bracket);
    note(bracket);
  }

  private void note(int part) {
    outline = (Long.rotateLeft(outline, 29) + part + 1) * 0x9E3779B97F4A7C15L;
  }
}
