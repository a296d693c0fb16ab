package dev.weir.formats.keyed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.sql.Position;
import dev.weir.formats.staging.RecordStaging;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds the record being read, and the columns of all records so far. A malformed record adds no
 * column.
 */
public final class KeyedRow {
  /** Numbers are only ever copied, so their length needs no limit of its own. */
  public static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(KeyedRecordReader.DEEPEST)
                  .maxNumberLength(2 * Utf8Buffer.MOST_RECORD_BYTES)
                  .build())
          .build();

  // A parser that meets a new key copies its factory's table of all keys, unless there is none.
  private static final JsonFactory VALUES =
      JSON.rebuild().disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES).build();

  public static final int MOST_COLUMNS = 10_000;
  private static final int POSITION_DIGITS = 19;
  private static final int OUTLINE_BITS = 8;

  private final boolean markup;
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, Column> byName = new HashMap<>();
  private final byte[] digits = new byte[POSITION_DIGITS];
  private byte[] values = new byte[1024];
  private int size;
  private int givenColumns;
  private int keptColumns;
  private int likelyNext;
  private int width;
  private long record;
  private long lastWritten = -1;
  private long firstOfFile;
  private final BitSet filesWithRecords = new BitSet();

  private boolean tooWide;
  private @Nullable String fault;

  private static final class Column {
    final String name;
    final byte[] utf8;
    final int index;
    final ColumnShape shape;
    long record = -1;
    long written = -1;
    int start;
    int end;
    ColumnShape.@Nullable Kind kind;
    @Nullable String json;
    long outline;
    long @Nullable [] knownOutlines;

    Column(String name, int index, ColumnShape shape) {
      this.name = name;
      this.utf8 = name.getBytes(UTF_8);
      this.index = index;
      this.shape = shape;
    }
  }

  private Function<String, @Nullable String> naming = key -> key;

  private Set<String> padded = Set.of();

  public KeyedRow(boolean markup) {
    this.markup = markup;
  }

  /**
   * Gives all records these columns, and must be called before the first. The function names the
   * column of any other key, or gives null to leave that key out.
   */
  public void useColumns(List<String> names, Function<String, @Nullable String> columnOfKey) {
    names.forEach(this::find);
    givenColumns = columns.size();
    keptColumns = columns.size();
    naming = columnOfKey;
  }

  /** Writes numbers such as 1.500 in these columns with a further zero. */
  void padNumbersOf(Set<String> names) {
    padded = names;
  }

  /** Forgets the last record, and the columns that it alone had unless it was written. */
  public void clear() {
    while (columns.size() > keptColumns) {
      byName.remove(columns.remove(columns.size() - 1).name.toLowerCase(Locale.ROOT));
    }
    record++;
    size = 0;
    width = 0;
    likelyNext = 0;
    fault = null;
    tooWide = false;
  }

  /** Makes the record malformed. The first reason stays. */
  public void fail(String reason) {
    if (fault == null) {
      fault = reason;
    }
  }

  public @Nullable String fault() {
    return fault;
  }

  boolean isTooWide() {
    return tooWide;
  }

  /** Tells whether the record has a column, even if its value is null. */
  public boolean has(String name) {
    Column column = byName.get(name.toLowerCase(Locale.ROOT));
    return column != null && column.record == record;
  }

  public void putNull(String key) {
    claim(key);
  }

  /**
   * Sets a list or an object. Values with the same {@code outline}, unless it is 0, have one shape.
   */
  public void putJson(String key, String json, long outline) {
    Column column = claim(key);
    if (column != null) {
      column.json = json;
      column.outline = outline;
      append(column, json.toCharArray(), 0, json.length());
    }
  }

  public void put(String key, ColumnShape.Kind kind, char[] text, int offset, int length) {
    Column column = claim(key);
    if (column != null) {
      column.kind = kind;
      append(column, text, offset, offset + length);
    }
  }

  /** Sets a scalar from valid UTF-8 that holds no quote. */
  public void putUnquoted(String key, ColumnShape.Kind kind, byte[] text, int from, int to) {
    Column column = claim(key);
    if (column != null) {
      column.kind = kind;
      reserve(size + to - from + 2);
      values[size++] = '"';
      System.arraycopy(text, from, values, size, to - from);
      size += to - from;
      values[size++] = '"';
      column.end = size;
    }
  }

  /** Decodes a key, which costs little where it is the one that usually comes next. */
  public String key(byte[] text, int from, int to) {
    if (likelyNext < columns.size()) {
      Column likely = columns.get(likelyNext);
      if (Arrays.equals(likely.utf8, 0, likely.utf8.length, text, from, to)) {
        return likely.name;
      }
    }
    return new String(text, from, to - from, UTF_8);
  }

  private void reserve(int needed) {
    if (needed > values.length) {
      values = Arrays.copyOf(values, 2 * needed);
    }
  }

  private @Nullable Column claim(String key) {
    Column column =
        likelyNext < columns.size() && columns.get(likelyNext).name.equals(key)
            ? columns.get(likelyNext)
            : named(key.isBlank() ? "unnamed" : key);
    if (column == null) {
      return null;
    }
    if (column.record == record) {
      fail("has the key '" + column.name + "' twice, in the same or another letter case");
      return null;
    }
    column.record = record;
    column.start = size;
    column.end = size;
    column.kind = null;
    column.json = null;
    likelyNext = column.index + 1;
    width = Math.max(width, likelyNext);
    return column;
  }

  private @Nullable Column named(String key) {
    String name = naming.apply(key);
    return name == null ? null : find(name);
  }

  private @Nullable Column find(String key) {
    String folded = key.toLowerCase(Locale.ROOT);
    Column column = byName.get(folded);
    if (column != null) {
      return column;
    }
    if (Position.isReserved(key) || key.codePoints().anyMatch(KeyedRow::isNoName)) {
      fail("has a key that starts with " + Position.RESERVED_PREFIX + " or is not text");
      return null;
    }
    if (columns.size() == MOST_COLUMNS) {
      tooWide = true;
      return null;
    }
    column = new Column(key, columns.size(), ColumnShape.empty(markup));
    columns.add(column);
    byName.put(folded, column);
    return column;
  }

  private static boolean isNoName(int codePoint) {
    return codePoint == 0 || Character.getType(codePoint) == Character.SURROGATE;
  }

  /** Appends the text as a quoted field in UTF-8. */
  private void append(Column column, char[] text, int from, int to) {
    reserve(size + 3 * (to - from) + 2);
    byte[] out = values;
    int at = size;
    out[at++] = '"';
    for (int i = from; i < to; i++) {
      char c = text[i];
      if (c < 0x80) {
        out[at++] = (byte) c;
        if (c == '"') {
          out[at++] = '"';
        }
      } else if (c < 0x800) {
        out[at++] = (byte) (0xC0 | c >> 6);
        out[at++] = continuation(c);
      } else if (!Character.isSurrogate(c)) {
        out[at++] = (byte) (0xE0 | c >> 12);
        out[at++] = continuation(c >> 6);
        out[at++] = continuation(c);
      } else if (i + 1 < to && Character.isSurrogatePair(c, text[i + 1])) {
        int point = Character.toCodePoint(c, text[++i]);
        out[at++] = (byte) (0xF0 | point >> 18);
        out[at++] = continuation(point >> 12);
        out[at++] = continuation(point >> 6);
        out[at++] = continuation(point);
      } else {
        fail("has half of a surrogate pair, which is no character");
      }
    }
    out[at++] = '"';
    size = at;
    column.end = at;
  }

  private static byte continuation(int bits) {
    return (byte) (0x80 | (bits & 0x3F));
  }

  /** Writes the record, which has no fault, with no field after its last value. */
  void write(long position, RecordStaging out) throws IOException {
    for (; keptColumns < columns.size(); keptColumns++) {
      filesWithRecords.stream().forEach(columns.get(keptColumns).shape::addFileWithout);
    }
    lastWritten = record;
    if (!padded.isEmpty()) {
      columns.forEach(this::pad);
    }
    reserve(2 * size + POSITION_DIGITS + width + 1);
    int first = POSITION_DIGITS;
    for (long rest = position; rest > 0; rest /= 10) {
      digits[--first] = (byte) ('0' + rest % 10);
    }
    System.arraycopy(digits, first, values, size, POSITION_DIGITS - first);
    int at = size + POSITION_DIGITS - first;
    for (int i = 0; i < width; i++) {
      Column column = columns.get(i);
      values[at++] = ',';
      if (column.record == record) {
        System.arraycopy(values, column.start, values, at, column.end - column.start);
        at += column.end - column.start;
        column.written = record;
        noteShape(column);
      }
    }
    values[at++] = '\n';
    out.add(values, size, at, ',', width);
  }

  private void pad(Column column) {
    if (column.record == record
        && column.kind == ColumnShape.Kind.NUMBER
        && padded.contains(column.name)) {
      String number = new String(values, column.start + 1, column.end - column.start - 2, UTF_8);
      if (ColumnShape.isLikeThousands(number)) {
        column.start = size;
        append(column, (number + "0").toCharArray(), 0, number.length() + 1);
      }
    }
  }

  private void noteShape(Column column) throws IOException {
    if (column.kind != null) {
      column.shape.add(column.kind);
      // Few values are worth decoding: those like 1.500, and the first text that is like a number.
      int length = column.end - column.start - 2;
      if (column.kind == ColumnShape.Kind.PADDED_STRING
          || (length > 4 && length < 9 && values[column.end - 5] == '.')
          || (column.kind == ColumnShape.Kind.STRING
              && !column.shape.hasBareText()
              && (values[column.start + 1] == '-' || Character.isDigit(values[column.start + 1]))
              && Character.isDigit(values[column.end - 2]))) {
        String text = new String(values, column.start + 1, length, UTF_8);
        if (column.kind == ColumnShape.Kind.NUMBER) {
          column.shape.addNumber(text);
        } else {
          column.shape.addText(text);
        }
      }
    } else if (column.json != null && isNewOutline(column)) {
      try (JsonParser value = VALUES.createParser(column.json)) {
        value.nextToken();
        column.shape.add(value, 0);
      }
    }
  }

  private static boolean isNewOutline(Column column) {
    if (column.knownOutlines == null) {
      column.knownOutlines = new long[1 << OUTLINE_BITS];
    }
    int slot = (int) (column.outline >>> (Long.SIZE - OUTLINE_BITS));
    boolean isNew = column.outline == 0 || column.knownOutlines[slot] != column.outline;
    column.knownOutlines[slot] = column.outline;
    return isNew;
  }

  /** Notes the columns that no record of this file had. A file with no records lacks none. */
  void endFile(int file) {
    if (lastWritten >= firstOfFile) {
      filesWithRecords.set(file);
      columns.stream()
          .skip(givenColumns)
          .filter(column -> column.written < firstOfFile)
          .forEach(column -> column.shape.addFileWithout(file));
    }
    firstOfFile = record;
  }

  /** Returns the columns of the written records, in the order in which they first came. */
  Map<String, ColumnShape> shapes() {
    Map<String, ColumnShape> shapes = new LinkedHashMap<>();
    columns.subList(0, keptColumns).forEach(column -> shapes.put(column.name, column.shape));
    return shapes;
  }
}
