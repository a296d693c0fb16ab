package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.formats.keyed.KeyedRow;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;

/** Parses a JSON record that comes by itself, as the value of a message does. */
public final class JsonMessageParser {
  private static final byte[] MARK = "\uFEFF".getBytes(UTF_8);

  private final FlatJsonScanner flat = new FlatJsonScanner();

  /** Puts the object's values or its fault in the row, which must be clear. */
  public void read(byte[] bytes, int start, int end, KeyedRow row) {
    boolean hasMark = end - start >= 3 && Arrays.equals(bytes, start, start + 3, MARK, 0, 3);
    int from = hasMark ? start + 3 : start;
    int to = end;
    while (to > from && isSpace(bytes[to - 1])) {
      to--;
    }
    if (from == to) {
      row.fail("is empty");
    } else if (!isUtf8(bytes, from, to)) {
      row.fail("is not text in UTF-8");
    } else if (!flat.read(bytes, from, to, row)) {
      row.clear();
      parse(bytes, from, to, row);
    }
  }

  private static void parse(byte[] bytes, int from, int to, KeyedRow row) {
    long read = 0;
    try (JsonParser parser = KeyedRow.JSON.createParser(bytes, from, to - from)) {
      try {
        parser.nextToken();
        JsonRecordParser.read(parser, row);
      } finally {
        read = parser.currentLocation().getByteOffset();
      }
      if (read < to - from) {
        row.fail("has more than one JSON value");
      }
    } catch (IOException e) {
      row.fail("the JSON " + JsonRecordParser.problem(e, (int) Math.max(1, read)));
    }
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\t' || b == '\n' || b == '\r';
  }

  public static boolean isUtf8(byte[] bytes, int from, int to) {
    int all = 0;
    for (int at = from; at < to; at++) {
      all |= bytes[at];
    }
    try {
      return all >= 0 || UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from)) != null;
    } catch (CharacterCodingException e) {
      return false;
    }
  }
}
