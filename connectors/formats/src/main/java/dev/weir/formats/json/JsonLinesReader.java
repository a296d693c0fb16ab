package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.core.WeirException;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.keyed.TextRecordReader;
import dev.weir.formats.keyed.Utf8Buffer;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one JSON record from each line. The parser never sees past the line, and is replaced after
 * a fault.
 */
final class JsonLinesReader extends TextRecordReader {
  private final FlatJsonScanner flat = new FlatJsonScanner();
  private LineStream stream = new LineStream();
  private @Nullable JsonParser parser;

  JsonLinesReader(Utf8Buffer buffer) {
    super(buffer, List.of());
  }

  @Override
  public boolean next(KeyedRow row) {
    if (!buffer.nextLine()) {
      return false;
    }
    long before = stream.start();
    if (flat.read(buffer.bytes(), buffer.lineStart(), buffer.lineStart() + stream.length, row)) {
      return true;
    }
    row.clear();
    try {
      if (parser == null) {
        parser = KeyedRow.JSON.createParser(stream);
      }
      parser.nextToken();
      JsonRecordParser.read(parser, row);
      if (parser.currentLocation().getByteOffset() < before + stream.length) {
        row.fail("has more on its line than one JSON value");
      }
    } catch (IOException e) {
      long offset = parser == null ? before : parser.currentLocation().getByteOffset();
      row.fail("the JSON " + JsonRecordParser.problem(e, (int) Math.max(1, offset - before)));
    }
    if (row.fault() != null) {
      discardParser();
    }
    return true;
  }

  /** Gives the current line, without its trailing spaces, and then seems to end. */
  private final class LineStream extends InputStream {
    private long given;
    private int next;
    private int length;

    /** Moves to the buffer's line, and returns the number of bytes that came before it. */
    long start() {
      next = 0;
      length = buffer.lineEnd() - buffer.lineStart();
      while (isSpace(buffer.bytes()[buffer.lineStart() + length - 1])) {
        length--;
      }
      return given;
    }

    private static boolean isSpace(byte b) {
      return b == ' ' || b == '\t';
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int most) {
      if (next == length) {
        return -1;
      }
      int count = Math.min(most, length - next);
      System.arraycopy(buffer.bytes(), buffer.lineStart() + next, into, offset, count);
      next += count;
      given += count;
      return count;
    }
  }

  static boolean isObject(String line) {
    try (JsonParser parser = KeyedRow.JSON.createParser(line)) {
      return parser.nextToken() == JsonToken.START_OBJECT
          && parser.skipChildren().nextToken() == null;
    } catch (IOException e) {
      return false;
    }
  }

  private void discardParser() {
    try {
      if (parser != null) {
        parser.close();
      }
    } catch (IOException e) {
      throw WeirException.cannot("read JSON", e);
    }
    parser = null;
    stream = new LineStream();
  }
}
