package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.weir.core.Plural;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.sql.Sql;
import dev.weir.formats.keyed.KeyedFormat;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.keyed.TextRecordReader;
import dev.weir.formats.keyed.Utf8Buffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a document that holds its table column by column. The values wait in a working file, so
 * memory does not grow with the rows. A record's line is that of its first value, and its raw text
 * is an object of its values as they were delivered.
 */
final class JsonColumnsReader extends TextRecordReader {
  private final JsonLayout layout;
  private final IndexColumn index;
  private final ColumnSpill spill;
  private final JsonMessageParser objects = new JsonMessageParser();
  private final ByteArrayOutputStream record = new ByteArrayOutputStream();
  private final List<byte[]> names = new ArrayList<>();
  private long left = -1;
  private long line;

  JsonColumnsReader(KeyedFormat.Text text, ReadOptions options, JsonLayout layout) {
    super(text.open(options.encoding()), options.record() == null ? layout.path() : List.of());
    this.layout = layout;
    this.index = IndexColumn.of(layout, options.expected());
    this.spill = new ColumnSpill(text.scratch());
  }

  @Override
  public boolean next(KeyedRow row) {
    if (left < 0) {
      spillColumns();
    }
    if (left == 0) {
      return false;
    }
    left--;
    record.reset();
    record.write('{');
    // The first column has a line and a key before each of its values.
    line = Long.parseLong(new String(spill.next(0), UTF_8));
    byte[] key = spill.next(0);
    if (index.name() != null) {
      record.writeBytes(quoted(index.name(), ":"));
      record.writeBytes(key);
      record.write(',');
    }
    for (int column = 0; column < names.size(); column++) {
      record.writeBytes(names.get(column));
      record.writeBytes(spill.next(column));
      record.write(column + 1 < names.size() ? ',' : '}');
      if (record.size() > Utf8Buffer.MOST_RECORD_BYTES) {
        throw buffer.refusal(line, "a record is longer than the limit of 2 MiB. Shorten it.");
      }
    }
    objects.read(record.toByteArray(), 0, record.size(), row);
    return true;
  }

  private void spillColumns() {
    JsonParser parser = JsonDocumentReader.parser(buffer);
    JsonPathCursor table = new JsonPathCursor(parser, layout.path());
    try {
      table.next();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        if (names.size() == KeyedRow.MOST_COLUMNS) {
          throw buffer.refusal(
              buffer.line(),
              "the table has more than "
                  + Plural.of(names.size(), "column")
                  + ", which is the limit.");
        }
        spill.startColumn();
        long count = parser.nextToken().isStructStart() ? spillValues(parser, names.isEmpty()) : -1;
        if (count < 0 || (left >= 0 && count != left)) {
          throw buffer.refusal(
              parser.currentLocation().getLineNr(),
              "the JSON holds a table column by column, but one column is null. Have it sent with a"
                  + " value or a null for each row.");
        }
        left = count;
        names.add(quoted(name, ":"));
      }
      if (table.next() == JsonPathCursor.Stop.RECORD) {
        throw buffer.refusal(parser.currentLocation().getLineNr(), JsonDocumentReader.TWICE);
      }
    } catch (IOException e) {
      throw JsonDocumentReader.broken(buffer, parser, e);
    }
  }

  private long spillValues(JsonParser parser, boolean isFirst) throws IOException {
    boolean isKeyed = parser.currentToken() == JsonToken.START_OBJECT;
    long count = 0;
    for (; !parser.nextValue().isStructEnd(); count++) {
      buffer.hold(parser.currentTokenLocation().getByteOffset());
      if (isFirst) {
        String key = isKeyed && index.name() != null ? parser.currentName() : "";
        spill.add(Long.toString(buffer.line()).getBytes(UTF_8));
        spill.add(index.isNumber() || index.name() == null ? key.getBytes(UTF_8) : quoted(key, ""));
      }
      parser.skipChildren().finishToken();
      buffer.release(parser.currentLocation().getByteOffset());
      spill.add(super.raw().getBytes(UTF_8));
    }
    return count;
  }

  private static byte[] quoted(String text, String after) {
    return ('"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"' + after)
        .getBytes(UTF_8);
  }

  @Override
  public boolean listsColumns() {
    return true;
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public String raw() {
    return record.toString(UTF_8);
  }

  @Override
  public List<String> notes() {
    return Sql.concat(super.notes(), List.of("each member is a column"), index.notes());
  }

  @Override
  public void close() {
    super.close();
    spill.close();
  }
}
