package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Summarises an object or an array of a document in bounded memory, to find the records by. */
final class JsonOutline {
  enum Kind {
    TEXT,
    NUMBER,
    BOOLEAN,
    ARRAY,
    OBJECT
  }

  static final String INDEX = "index";
  private static final int MOST_KEYS = 10_000;
  private static final int MOST_ARRAYS = 100;
  private static final Set<String> HEADER_KEYS =
      Set.of("columns", "cols", "columnnames", "fields", "header", "headers");

  final List<String> path;
  final boolean isArray;

  /** Holds the first keys of an object, or of all objects in an array. */
  final Set<String> keys = new LinkedHashSet<>();

  /** Describes all keys of an object, or the values that an array has for an index. */
  final KeySummary index = new KeySummary();

  /** Holds the kinds of its members or elements, without null. */
  final Set<Kind> kinds = EnumSet.noneOf(Kind.class);

  long size;

  /** Holds the arrays among an object's first members. */
  final Map<String, JsonOutline> arrays = new LinkedHashMap<>();

  /** Holds the first keys whose values are arrays, or objects that start at row number 0. */
  final Set<String> columnKeys = new HashSet<>();

  /** Holds the first keys of the objects among an object's members. */
  final Set<String> innerKeys = new LinkedHashSet<>();

  /** Holds the keys that all objects among its members have. */
  final Set<String> commonKeys = new HashSet<>();

  /** Holds the kinds of the values in an object's members. */
  final Set<Kind> innerKinds = EnumSet.noneOf(Kind.class);

  /** Is the first member that is an object or an array. */
  @Nullable JsonOutline first;

  /** Whether the objects and arrays among its members have the same size and keys. */
  boolean membersAlike = true;

  /** Whether some member holds values of several kinds, as a record does and a column does not. */
  boolean hasMixedMember;

  /** Holds the fields in which every member repeats its own key. */
  final Set<String> repeatedKeys = new HashSet<>();

  /** Holds the names in an array that lists columns, or the first row of an array of arrays. */
  final List<String> names = new ArrayList<>();

  /** Holds the kinds in the first row, where null and text that looks like a value are numbers. */
  final Set<Kind> firstRowKinds = EnumSet.noneOf(Kind.class);

  /** Whether a later row has a value that is unlike a column's name. */
  boolean hasValuesBelow;

  /** Whether an array has objects at any depth of arrays. */
  boolean hasObjects;

  private final Set<String> equalToOwnKey = new HashSet<>();

  /** Lists the first parts of a document that have only objects above them. */
  record Document(JsonOutline top, List<JsonOutline> objects, List<JsonOutline> arrays) {}

  private JsonOutline(List<String> path, boolean isArray) {
    this.path = path;
    this.isArray = isArray;
  }

  /** Reads the object or array that starts at the parser's token. */
  static Document of(JsonParser parser) throws IOException {
    JsonOutline top = new JsonOutline(List.of(), parser.currentToken() == JsonToken.START_ARRAY);
    Document document = new Document(top, new ArrayList<>(), new ArrayList<>());
    top.read(parser, document);
    return document;
  }

  private void read(JsonParser parser, Document document) throws IOException {
    if (isArray) {
      readElements(parser);
      boolean mayHoldRecords = size == 0 || hasObjects || isRows();
      if (mayHoldRecords && document.arrays.size() < MOST_KEYS) {
        document.arrays.add(this);
      }
    } else {
      if (document.objects.size() < MOST_KEYS) {
        document.objects.add(this);
      }
      readMembers(parser, document);
    }
  }

  private void readMembers(JsonParser parser, Document document) throws IOException {
    String own = ownKey();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      size++;
      addBounded(keys, key);
      index.add(key);
      JsonToken token = parser.nextToken();
      note(kinds, token);
      if (token.isStructStart()) {
        JsonOutline member =
            new JsonOutline(Sql.concat(path, List.of(key)), token == JsonToken.START_ARRAY);
        member.read(parser, document);
        addMember(key, member);
      } else if (parser.getTextLength() == own.length() && parser.getText().equals(own)) {
        addBounded(equalToOwnKey, key);
      }
    }
  }

  private void addMember(String key, JsonOutline member) {
    if (first == null) {
      first = member;
      repeatedKeys.addAll(member.equalToOwnKey);
      commonKeys.addAll(member.keys);
    }
    commonKeys.retainAll(member.keys);
    repeatedKeys.retainAll(member.equalToOwnKey);
    membersAlike &=
        member.size == first.size && (member.isArray || member.index.isSameAs(first.index));
    hasMixedMember |= member.kinds.size() > 1;
    innerKinds.addAll(member.kinds);
    if (member.isArray || member.index.includeZero()) {
      addBounded(columnKeys, key);
    }
    if (!member.isArray) {
      member.keys.forEach(inner -> addBounded(innerKeys, inner));
    } else if (arrays.size() < MOST_ARRAYS) {
      arrays.put(key, member);
    }
  }

  private void readElements(JsonParser parser) throws IOException {
    boolean isHeader = isHeader();
    boolean isIndex = ownKey().equals(INDEX);
    for (; parser.nextToken() != JsonToken.END_ARRAY; size++) {
      JsonToken token = parser.currentToken();
      note(kinds, token);
      if (isIndex || token.isScalarValue()) {
        if (isIndex) {
          index.add(parser.getText());
        } else if (isHeader) {
          addBounded(names, parser.getText());
        }
        parser.skipChildren();
      } else if (token == JsonToken.START_OBJECT) {
        readObject(parser, isHeader);
      } else {
        readRow(parser, size == 0 && !isHeader);
      }
    }
  }

  private void readObject(JsonParser parser, boolean isHeader) throws IOException {
    hasObjects = true;
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      addBounded(keys, key);
      parser.nextToken();
      if (key.equals(INDEX)) {
        index.add(parser.getText());
      } else if (isHeader && key.equals("name")) {
        addBounded(names, parser.getText());
      }
      parser.skipChildren();
    }
  }

  private void readRow(JsonParser parser, boolean isFirst) throws IOException {
    for (JsonToken token = parser.nextToken();
        token != JsonToken.END_ARRAY;
        token = parser.nextToken()) {
      if (isFirst) {
        addBounded(names, parser.getText());
        note(
            firstRowKinds,
            token.isStructStart() || isName(parser) ? token : JsonToken.VALUE_NUMBER_INT);
      } else if (!hasValuesBelow && token != JsonToken.VALUE_NULL) {
        hasValuesBelow = !isName(parser);
      }
      if (token == JsonToken.START_OBJECT) {
        readObject(parser, false);
      } else if (token == JsonToken.START_ARRAY) {
        readRow(parser, false);
      }
    }
  }

  private static boolean isName(JsonParser parser) throws IOException {
    return parser.currentToken() == JsonToken.VALUE_STRING
        && !parser.getText().matches("-?[0-9][-0-9.,:/TZ+ ]*");
  }

  private static void addBounded(Collection<String> all, String key) {
    if (all.size() < MOST_KEYS) {
      all.add(key);
    }
  }

  private static void note(Set<Kind> kinds, JsonToken token) {
    switch (token) {
      case START_OBJECT -> kinds.add(Kind.OBJECT);
      case START_ARRAY -> kinds.add(Kind.ARRAY);
      case VALUE_STRING -> kinds.add(Kind.TEXT);
      case VALUE_NULL -> {}
      default -> kinds.add(token.isNumeric() ? Kind.NUMBER : Kind.BOOLEAN);
    }
  }

  String ownKey() {
    return path.isEmpty() ? "" : path.get(path.size() - 1);
  }

  /** Whether it is an array under a key such as {@code columns}. */
  boolean isHeader() {
    return isArray && HEADER_KEYS.contains(ownKey().toLowerCase(Locale.ROOT).replace("_", ""));
  }

  /** Whether it is an array of arrays, and those are not merely pages of objects. */
  boolean isRows() {
    return isArray
        && kinds.contains(Kind.ARRAY)
        && !kinds.contains(Kind.OBJECT)
        && !firstRowKinds.equals(Set.of(Kind.OBJECT));
  }

  boolean hasOnly(Kind kind) {
    return kinds.equals(Set.of(kind));
  }

  boolean isWithin(List<String> outer) {
    return path.size() >= outer.size() && path.subList(0, outer.size()).equals(outer);
  }

  String label() {
    return path.isEmpty() ? "$" : String.join(".", path);
  }
}
