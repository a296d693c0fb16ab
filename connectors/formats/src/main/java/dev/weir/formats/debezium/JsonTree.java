package dev.weir.formats.debezium;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.typed.UnfitValueException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes JSON as maps, lists and scalars. A number keeps the digits that it came with.
 */
final class JsonTree {
  private JsonTree() {}

  record Numeral(String digits) {
    @Override
    public String toString() {
      return digits;
    }
  }

  /** Parses one value, or throws an {@link UnfitValueException} that quotes nothing of it. */
  static @Nullable Object parse(String json) {
    try (JsonParser parser = KeyedRow.JSON.createParser(json)) {
      parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
      Object value = parser.nextToken() == null ? null : read(parser);
      if (parser.nextToken() != null) {
        throw new UnfitValueException("more than one JSON value");
      }
      return value;
    } catch (IOException mayQuoteData) {
      throw new UnfitValueException("JSON that is not valid, or that repeats a key");
    }
  }

  private static @Nullable Object read(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Map<String, @Nullable Object> members = new LinkedHashMap<>();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        members.put(key, read(parser));
      }
      return members;
    }
    if (token == JsonToken.START_ARRAY) {
      List<@Nullable Object> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(parser));
      }
      return items;
    }
    if (token.isBoolean()) {
      return token == JsonToken.VALUE_TRUE;
    }
    return token == JsonToken.VALUE_NULL
        ? null
        : token.isNumeric() ? new Numeral(parser.getText()) : parser.getText();
  }

  /** Returns an object's members, or none. A table may hold an object as its JSON text. */
  static Map<?, ?> members(@Nullable Object value) {
    Object whole = value instanceof String text && text.startsWith("{") ? parse(text) : value;
    return whole instanceof Map<?, ?> members ? members : Map.of();
  }

  static byte[] write(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = KeyedRow.JSON.createGenerator(bytes)) {
      write(value, out);
    } catch (IOException e) {
      throw new UnfitValueException("text that is not Unicode");
    }
    return bytes.toByteArray();
  }

  private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
    if (value instanceof Map<?, ?> members) {
      out.writeStartObject();
      for (Map.Entry<?, ?> member : members.entrySet()) {
        out.writeFieldName(String.valueOf(member.getKey()));
        write(member.getValue(), out);
      }
      out.writeEndObject();
    } else if (value instanceof List<?> items) {
      out.writeStartArray();
      for (Object item : items) {
        write(item, out);
      }
      out.writeEndArray();
    } else if (value instanceof Numeral number) {
      out.writeNumber(number.digits());
    } else {
      out.writeObject(value);
    }
  }
}
