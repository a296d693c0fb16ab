package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.text.Utf8Input;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;

/** Holds the part of a CSV file from {@link #start} to {@link #limit}, followed by a NUL. */
final class CsvReadBuffer {
  static final int LONGEST_BREAK = 3;

  private static final int USUAL_SIZE = 256 << 10;
  // The last lines are looked at again, once it is known that they are the last.
  private static final int KEPT_BEHIND = 16 << 10;
  private static final int SMALLEST_SIZE = 64;
  private static final int SLACK = 2 * Long.BYTES;
  private static final byte CTRL_Z = 0x1A;
  private static final byte[] NOTHING = {};

  final Utf8Input input;
  byte[] bytes = NOTHING;
  ByteBuffer words = ByteBuffer.wrap(bytes);
  int start;
  int limit;
  boolean atEnd;

  private final CharsetDecoder validator = UTF_8.newDecoder();
  private final CharBuffer discarded = CharBuffer.allocate(512);
  private ByteBuffer validated = words;
  private boolean sliding;
  private long dropped;

  CsvReadBuffer(Utf8Input input) {
    this.input = input;
    resize((int) Math.min(USUAL_SIZE, Utf8Input.storedSize(input.file()) + SMALLEST_SIZE));
    readMore();
  }

  /** Lets the bytes well before {@link #start} go. Until now, offsets have counted from the top. */
  void slide() {
    sliding = true;
  }

  /** Returns the offset of {@link #start} in the whole text. */
  long offset() {
    return dropped + start;
  }

  /** Reads on to an {@link #offset} from an earlier pass, and returns its place in the buffer. */
  int skipTo(long offset) {
    while (offset > dropped + limit && !atEnd) {
      start = limit;
      readMore();
    }
    return (int) Math.min(limit, offset - dropped);
  }

  /** Whether what was scanned up to this offset could turn out otherwise with more bytes. */
  boolean needsMore(int offset) {
    return offset + LONGEST_BREAK > limit && !atEnd;
  }

  void readMore() {
    if (sliding) {
      int gone = Math.max(0, start - KEPT_BEHIND);
      System.arraycopy(bytes, gone, bytes, 0, limit - gone);
      dropped += gone;
      limit -= gone;
      start -= gone;
    }
    int capacity = bytes.length - SLACK;
    if (limit > capacity / 2) {
      capacity *= 2;
      resize(capacity);
    }
    limit += input.read(bytes, limit, capacity - limit);
    atEnd = limit < capacity;
    while (atEnd && limit > start && bytes[limit - 1] == CTRL_Z) {
      limit--;
    }
    bytes[limit] = 0;
  }

  private void resize(int capacity) {
    bytes = Arrays.copyOf(bytes, capacity + SLACK);
    words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    validated = ByteBuffer.wrap(bytes);
  }

  /** Whether the bytes at an earlier {@link #offset} are still here. */
  boolean holds(long offset) {
    return offset >= dropped;
  }

  /** Refuses the file unless the bytes from {@link #start}, which is on this line, are UTF-8. */
  void validate(int end, long line) {
    validated.limit(end).position(start);
    validator.reset();
    CoderResult result;
    do {
      result = validator.decode(validated, discarded.clear(), true);
    } while (result.isOverflow());
    if (result.isError()) {
      throw input.undecodable(line + breaksBefore(validated.position()));
    }
  }

  /** Counts the line ends from {@link #start}. */
  int breaksBefore(int end) {
    int breaks = 0;
    for (int at = lineEnd(start); at < end; at = lineEnd(afterBreak(at))) {
      breaks++;
    }
    return breaks;
  }

  int lineEnd(int from) {
    int at = from;
    while (at < limit && !isBreak(bytes[at])) {
      at++;
    }
    return at;
  }

  int afterBreak(int at) {
    return afterBreak(bytes, at, limit);
  }

  /** CR CR LF is one line end: it is what CRLF becomes when written in Windows' text mode. */
  static int afterBreak(byte[] bytes, int at, int limit) {
    if (at + 1 < limit && bytes[at] == '\r') {
      if (bytes[at + 1] == '\n') {
        return at + 2;
      }
      if (at + 2 < limit && bytes[at + 1] == '\r' && bytes[at + 2] == '\n') {
        return at + 3;
      }
    }
    return Math.min(at + 1, limit);
  }

  static boolean isBreak(byte b) {
    return b == '\n' || b == '\r';
  }
}
