package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.sql.Sql;
import dev.weir.formats.RecordLookalikes;
import dev.weir.formats.keyed.Utf8Buffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the records in a document that does not say where they are. */
final class JsonRecordFinder {
  private static final int MOST_ARRAYS = 100;
  private static final int MOST_KEYS = 10_000;

  private final JsonParser parser;
  private final List<String> columns;
  private final Set<String> expected;
  private final List<Part> objects = new ArrayList<>();
  private final List<Part> filled = new ArrayList<>();
  private final List<Part> empty = new ArrayList<>();

  /** Describes an object, or an array with the keys of all its objects. */
  private record Part(List<String> path, Set<String> keys) {
    Part(List<String> path) {
      this(path, new LinkedHashSet<>());
    }

    void add(String key) {
      if (keys.size() < MOST_KEYS) {
        keys.add(key);
      }
    }

    String label() {
      return path.isEmpty() ? "$" : String.join(".", path);
    }
  }

  private JsonRecordFinder(JsonParser parser, List<String> columns) {
    this.parser = parser;
    this.columns = columns;
    this.expected = columns.stream().map(Names::loose).collect(Collectors.toSet());
  }

  /** Returns the path of the records, which is empty if the file's own values are the records. */
  static List<String> find(Utf8Buffer buffer, List<String> expectedColumns) {
    JsonParser parser = JsonDocumentReader.parser(buffer);
    try {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return List.of();
      }
      JsonRecordFinder envelope = new JsonRecordFinder(parser, expectedColumns);
      envelope.object(List.of());
      return parser.nextToken() == null ? envelope.choose(buffer) : List.of();
    } catch (IOException e) {
      throw JsonDocumentReader.broken(buffer, parser, e);
    }
  }

  private void object(List<String> path) throws IOException {
    Part object = new Part(path);
    if (objects.size() < MOST_KEYS) {
      objects.add(object);
    }
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      object.add(key);
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_OBJECT) {
        object(Sql.concat(path, List.of(key)));
      } else if (token == JsonToken.START_ARRAY) {
        Part array = new Part(Sql.concat(path, List.of(key)));
        boolean isEmpty = parser.nextToken() == JsonToken.END_ARRAY;
        List<Part> kind = isEmpty ? empty : filled;
        if ((isEmpty || elements(array)) && kind.size() < MOST_ARRAYS) {
          kind.add(array);
        }
      }
    }
  }

  /** Reads an array from its first element on, and tells whether it has objects at any depth. */
  private boolean elements(Part array) throws IOException {
    boolean hasObject = false;
    for (JsonToken token = parser.currentToken();
        token != JsonToken.END_ARRAY;
        token = parser.nextToken()) {
      if (token == JsonToken.START_OBJECT) {
        hasObject = true;
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          array.add(key);
          parser.nextToken();
          parser.skipChildren();
        }
      } else if (token == JsonToken.START_ARRAY) {
        parser.nextToken();
        hasObject |= elements(array);
      }
    }
    return hasObject;
  }

  private long matches(Part part) {
    return part.keys().stream().map(Names::loose).distinct().filter(expected::contains).count();
  }

  private List<String> choose(Utf8Buffer buffer) {
    Part top = objects.get(0);
    long atTop = matches(top);
    boolean topFits = 2 * atTop > expected.size();
    if (topFits && filled.stream().allMatch(array -> matches(array) < atTop)) {
      return List.of();
    }
    if (filled.size() > 1) {
      throw ambiguous(buffer, filled);
    }
    // An object with an empty array is an empty delivery only if it is clearly no record itself.
    boolean isNoRecord = top.keys().size() == 1 || (!expected.isEmpty() && atTop == 0);
    if (filled.isEmpty() && !(isNoRecord && empty.size() == 1)) {
      return List.of();
    }
    Part array = filled.isEmpty() ? empty.get(0) : filled.get(0);
    // One order with its lines looks just like an envelope with its records.
    RecordLookalikes records =
        new RecordLookalikes(
            matches(array) > 0 || expected.isEmpty() ? array.keys() : List.of(), columns);
    List<Part> rivals =
        objects.stream()
            .filter(object -> (topFits && object.equals(top)) || records.matchesMost(object.keys()))
            .limit(MOST_ARRAYS)
            .toList();
    if (!rivals.isEmpty()) {
      throw ambiguous(buffer, Sql.concat(List.of(array), rivals));
    }
    return array.path();
  }

  private static WeirException ambiguous(Utf8Buffer buffer, List<Part> parts) {
    String problem =
        "the records could be in any of %s. Set `record` to one of them, or to $ if the whole"
            + " object is one record.";
    String named = Names.list(parts, Part::label);
    String counted =
        Plural.of(parts.size(), "place") + ", whose keys are not shown as they may be sensitive";
    return buffer
        .refusal(1, problem.formatted(named))
        .orWithoutData(buffer.refusal(1, problem.formatted(counted)));
  }
}
