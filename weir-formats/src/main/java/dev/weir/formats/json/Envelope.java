package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.core.Names;
import dev.weir.core.sql.Sql;
import dev.weir.formats.keyed.Tape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the records in a document that does not say where they are. */
final class Envelope {
  private static final int MOST_PATHS = 100;

  private final JsonParser parser;
  private final Set<String> expected;
  private final Set<String> atTop = new HashSet<>();
  private final Set<String> inArrays = new HashSet<>();
  private final List<List<String>> filled = new ArrayList<>();
  private final List<List<String>> empty = new ArrayList<>();
  private long topKeys;

  private Envelope(JsonParser parser, List<String> columns) {
    this.parser = parser;
    this.expected = columns.stream().map(Names::loose).collect(Collectors.toSet());
  }

  /** The path of the records; empty if the file's own values are the records. */
  static List<String> find(Tape tape, List<String> expectedColumns) {
    JsonParser parser = JsonDocument.parser(tape);
    try {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return List.of();
      }
      Envelope envelope = new Envelope(parser, expectedColumns);
      envelope.object(List.of());
      return parser.nextToken() == null ? envelope.choose(tape) : List.of();
    } catch (IOException e) {
      throw JsonDocument.broken(tape, parser, e);
    }
  }

  private void object(List<String> path) throws IOException {
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      if (path.isEmpty()) {
        topKeys++;
        match(key, atTop);
      }
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_OBJECT) {
        object(Sql.concat(path, List.of(key)));
      } else if (token == JsonToken.START_ARRAY) {
        array(Sql.concat(path, List.of(key)));
      }
    }
  }

  private void array(List<String> path) throws IOException {
    boolean isEmpty = true;
    boolean hasObject = false;
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      isEmpty = false;
      if (hasObject || parser.currentToken() != JsonToken.START_OBJECT) {
        parser.skipChildren();
        continue;
      }
      hasObject = true;
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        match(key, inArrays);
        parser.nextToken();
        parser.skipChildren();
      }
    }
    List<List<String>> paths = isEmpty ? empty : filled;
    if ((isEmpty || hasObject) && paths.size() < MOST_PATHS) {
      paths.add(path);
    }
  }

  private void match(String key, Set<String> matches) {
    if (expected.contains(Names.loose(key))) {
      matches.add(Names.loose(key));
    }
  }

  private List<String> choose(Tape tape) {
    if (2 * atTop.size() > expected.size() && atTop.size() > inArrays.size()) {
      return List.of();
    }
    if (filled.size() > 1) {
      throw tape.refusal(
          1,
          "the records could be in any of "
              + Names.list(filled.stream().map(path -> String.join(".", path)).toList())
              + ". Set `record` to one of them, or to $ if the whole object is one record.");
    }
    if (filled.size() == 1) {
      return filled.get(0);
    }
    // An object with an empty array is an empty delivery only if it is clearly no record itself.
    boolean isNoRecord = topKeys == 1 || (!expected.isEmpty() && atTop.isEmpty());
    return isNoRecord && empty.size() == 1 ? empty.get(0) : List.of();
  }
}
