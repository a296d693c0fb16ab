package dev.weir.jdbc.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Json;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.sql.Relation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Writes a {@link SnapshotFile}. */
public final class SnapshotWriter {
  private static final int LONGEST_ROW = Relation.TextFile.MAX_RECORD_BYTES - 4096;

  private final OutputStream out;

  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 20);
  private final byte[] digits = new byte[20];
  private final CRC32 low = new CRC32();
  private final CRC32C high = new CRC32C();
  private long rows;
  private long sum;
  private boolean multiline;
  private boolean hasMarks;
  private List<String> keyInDoubt = List.of();
  private ColumnDefinitions definitions = ColumnDefinitions.NONE;

  public SnapshotWriter(OutputStream out) {
    this.out = out;
  }

  public void add(List<? extends @Nullable Object> values) throws IOException {
    add(csv(values));
  }

  private static byte[] csv(List<? extends @Nullable Object> values) {
    StringJoiner row = new StringJoiner(",", "", "\n");
    values.forEach(
        value -> row.add(value == null ? "" : '"' + value.toString().replace("\"", "\"\"") + '"'));
    return row.toString().getBytes(UTF_8);
  }

  /** Adds one row of CSV, with its line feed. */
  public void add(byte[] row) throws IOException {
    if (row.length > LONGEST_ROW) {
      throw WeirException.badData(
          "row %s is longer than the limit of 8 MiB. Leave out or shorten its longest column with a"
              + " 'query'.",
          Plural.number(rows + 1));
    }
    digest(row);
    put(++rows, isPlain(row) ? row : marked(row));
  }

  /** The JVM searches a string many bytes at a time, and an array one by one. */
  private static boolean isPlain(byte[] row) {
    String text = new String(row, ISO_8859_1);
    return text.indexOf('"') < 0 && text.indexOf(SnapshotFile.MARK) < 0;
  }

  private byte[] marked(byte[] row) {
    ByteBuffer copy = ByteBuffer.allocate(2 * row.length);
    boolean isQuoted = false;
    int start = 0;
    for (int i = 0; i < row.length; i++) {
      byte next = row[i];
      int first = row[start] == '"' ? start + 1 : start;
      if (i == first
          && (next == SnapshotFile.MARK || (isQuoted && next == '"' && row[i + 1] != '"'))) {
        copy.put((byte) SnapshotFile.MARK);
        hasMarks = true;
      }
      copy.put(next);
      isQuoted ^= next == '"';
      multiline |= isQuoted && (next == '\n' || next == '\r');
      start = next == ',' && !isQuoted ? i + 1 : start;
    }
    return Arrays.copyOf(copy.array(), copy.position());
  }

  /** Adds a row's hash to a sum, because a database may return the same rows in another order. */
  private void digest(byte[] bytes) {
    low.reset();
    low.update(bytes);
    high.reset();
    high.update(bytes);
    // Checksums are linear, so unmixed ones could cancel out when two rows swap a value.
    long hash = high.getValue() << 32 | low.getValue();
    hash = (hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L;
    hash = (hash ^ (hash >>> 29)) * 0x9E3779B97F4A7C15L;
    sum += hash ^ (hash >>> 32);
  }

  private void put(long number, byte[] row) throws IOException {
    if (buffer.remaining() < digits.length + row.length) {
      flush();
    }
    int first = digits.length - 1;
    digits[first] = ',';
    for (long rest = number; rest > 0 || first == digits.length - 1; rest /= 10) {
      digits[--first] = (byte) ('0' + rest % 10);
    }
    buffer.put(digits, first, digits.length - first);
    if (row.length <= buffer.remaining()) {
      buffer.put(row);
    } else {
      flush();
      out.write(row);
    }
  }

  private void flush() throws IOException {
    out.write(buffer.array(), 0, buffer.position());
    buffer.clear();
  }

  /** Records the key for {@link dev.weir.core.origin.Feed#keyInDoubt}. */
  public void doubt(List<String> key) {
    keyInDoubt = key;
  }

  /** Stores the definitions, so that a later read knows which columns it can compare. */
  public void define(ColumnDefinitions known) {
    definitions = known;
  }

  public void finish(List<SnapshotColumn> columns) throws IOException {
    List<Map<String, Object>> described = columns.stream().map(SnapshotColumn::toJson).toList();
    digest(Json.compact(described).getBytes(UTF_8));
    Map<String, Object> summary = new TreeMap<>(Map.of("columns", described, "rows", rows));
    summary.putAll(Map.of("multiline", multiline, "marks", hasMarks, "key_in_doubt", keyInDoubt));
    summary.put("definitions", definitions.facts());
    // The time keeps two deliveries of equal rows from looking like one file that was sent twice.
    // It must differ for each read, so it does not come from a clock that may be fixed.
    summary.put("read_at", Instant.now().toString());
    put(0, csv(Arrays.asList(Arrays.copyOf(new String[] {Json.compact(summary)}, columns.size()))));
    flush();
  }

  public long rows() {
    return rows;
  }

  /** Returns a fingerprint of the columns and the rows, once the file is finished. */
  public String fingerprint() {
    return rows + ":" + HexFormat.of().toHexDigits(sum);
  }
}
