package dev.weir.lake.catalog.log;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.weir.core.Json;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the lines of the log, each of which is one JSON value. An object starts a file
 * or an entry, a string is a statement, and a list has the parameters of one run of that statement.
 */
public final class LogLines {
  /** A stored result may be longer than what Jackson reads by default. */
  private static final class Parsers {
    static final JsonFactory FACTORY =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
            .build();
  }

  /** Hears the lines in their order. */
  public interface Listener {
    void format(long version);

    /** The {@code after} is the id of the entry before, and empty in a checkpoint. */
    void entry(LogPosition position, String after);

    void statement(String sql);

    void parameters(List<@Nullable Object> values);
  }

  private LogLines() {}

  public static String format(long version) {
    return "{\"format\":" + version + "}\n";
  }

  public static String entry(LogPosition position, String after) {
    return "{\"entry\":"
        + position.entry()
        + ",\"id\":"
        + Json.compact(position.id())
        + ",\"after\":"
        + Json.compact(after)
        + "}\n";
  }

  public static String statement(String sql) {
    return Json.compact(sql) + "\n";
  }

  public static String parameters(List<?> values) {
    for (Object value : values) {
      if (value != null
          && !(value instanceof String || value instanceof Long || value instanceof Integer)) {
        throw new IllegalArgumentException("The catalog log cannot hold a " + value.getClass());
      }
    }
    return Json.compact(values) + "\n";
  }

  public static void read(Reader text, Listener listener) throws IOException {
    try (JsonParser in = Parsers.FACTORY.createParser(text)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        switch (token) {
          case VALUE_STRING -> listener.statement(in.getText());
          case START_ARRAY -> listener.parameters(values(in));
          case START_OBJECT -> readObject(in, listener);
          default -> throw new IOException("a line is neither an object, a string nor a list");
        }
      }
    }
  }

  private static List<@Nullable Object> values(JsonParser in) throws IOException {
    List<@Nullable Object> values = new ArrayList<>();
    for (JsonToken token = in.nextToken(); token != JsonToken.END_ARRAY; token = in.nextToken()) {
      if (token == JsonToken.VALUE_NUMBER_INT) {
        values.add(in.getLongValue());
      } else {
        values.add(token == JsonToken.VALUE_NULL ? null : in.getText());
      }
    }
    return values;
  }

  private static void readObject(JsonParser in, Listener listener) throws IOException {
    long entry = 0;
    String id = "";
    String after = "";
    for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
      in.nextToken();
      switch (key) {
        case "format" -> listener.format(in.getLongValue());
        case "entry" -> entry = in.getLongValue();
        case "id" -> id = in.getText();
        case "after" -> after = in.getText();
        default -> in.skipChildren();
      }
    }
    if (entry > 0) {
      listener.entry(new LogPosition(entry, id), after);
    }
  }
}
