package dev.weir.formats.keyed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.WeirException;
import dev.weir.formats.text.Utf8Input;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;

/**
 * Validates a file's UTF-8, and gives it to a parser or line by line. It keeps enough of what was
 * read to give a record's line and text. Offsets count bytes from the start of the text.
 */
public final class Utf8Buffer extends InputStream {
  public static final int MOST_RECORD_BYTES = 2 << 20;

  private static final int CHUNK = 64 << 10;
  private static final int KEPT = MOST_RECORD_BYTES + CHUNK;
  private static final long TOP_BITS = 0x8080808080808080L;
  private static final long NOT_HELD = Long.MAX_VALUE;

  private final Utf8Input input;
  private final CharsetDecoder validator = UTF_8.newDecoder();
  private final CharBuffer discarded = CharBuffer.allocate(4096);
  private byte[] bytes = new byte[2 * CHUNK];
  private ByteBuffer words = ByteBuffer.wrap(bytes);
  private long base;
  private int next;
  private int valid;
  private int limit;
  private boolean ended;
  private long held = NOT_HELD;
  private int counted;
  private long line = 1;
  private int returns;
  private long recordStart;
  private long recordEnd;

  Utf8Buffer(Utf8Input input) {
    this.input = input;
  }

  Charset charset() {
    return input.charset();
  }

  /** Returns the first bytes, not yet validated, which the caller may change before reading. */
  public ByteBuffer head() {
    if (limit == 0) {
      load();
    }
    return ByteBuffer.wrap(bytes, 0, limit);
  }

  @Override
  public int read() {
    return next < valid || fill() ? bytes[next++] & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    if (next == valid && !fill()) {
      return -1;
    }
    int count = Math.min(length, valid - next);
    System.arraycopy(bytes, next, into, offset, count);
    next += count;
    return count;
  }

  /** Moves to the next line that is not blank, from {@link #lineStart} to {@link #lineEnd}. */
  public boolean nextLine() {
    held = NOT_HELD;
    while ((next < valid || fill()) && isSpace(bytes[next])) {
      next++;
    }
    if (next == valid) {
      return false;
    }
    hold(base + next);
    do {
      next = lineEndFrom(next);
    } while (next == valid && fill());
    release(base + next);

    counted = next;
    returns = 0;
    return true;
  }

  private int lineEndFrom(int from) {
    int at = from;
    while (at + Long.BYTES <= valid && !hasControl(words.getLong(at))) {
      at += Long.BYTES;
    }
    while (at < valid && bytes[at] != '\n' && bytes[at] != '\r') {
      at++;
    }
    return at;
  }

  /** Whether any of eight bytes is below 14, as line ends are. */
  private static boolean hasControl(long word) {
    return ((word - 0x0E0E0E0E0E0E0E0EL) & ~word & TOP_BITS) != 0;
  }

  private static boolean isSpace(byte b) {
    return b == '\n' || b == '\r' || b == ' ' || b == '\t';
  }

  public byte[] bytes() {
    return bytes;
  }

  public int lineStart() {
    return (int) (recordStart - base);
  }

  public int lineEnd() {
    return next;
  }

  /** Returns the line of the latest offset given to {@link #hold}. */
  public long line() {
    return line;
  }

  /** Says that a record starts at this offset, which is not before the last. */
  public void hold(long offset) {
    held = offset;
    countTo((int) Math.max(0, offset - base));
  }

  /** Says that the record ends at this offset. */
  public void release(long offset) {
    if (offset - held > MOST_RECORD_BYTES) {
      throw tooLong();
    }
    recordStart = held;
    recordEnd = offset;
    held = NOT_HELD;
  }

  /** Returns the text of the record that was released last. */
  String latestRecord() {
    return new String(bytes, lineStart(), (int) (recordEnd - recordStart), UTF_8);
  }

  public WeirException refusal(long atLine, String problem) {
    return input.refusal(atLine, problem);
  }

  private WeirException tooLong() {
    return refusal(
        line,
        "a record is longer than the limit of 2 MiB. If it holds the records, set `record` to their"
            + " path.");
  }

  /** CRLF and CR CR LF are one line end each. */
  private void countTo(int end) {
    for (; counted < end; counted++) {
      while (counted + Long.BYTES < end && !hasControl(words.getLong(counted))) {
        counted += Long.BYTES;
        returns = 0;
      }
      byte b = bytes[counted];
      if (b == '\r') {
        line++;
        returns++;
      } else {
        if (b == '\n') {
          line += returns == 0 ? 1 : returns == 1 ? 0 : -1;
        }
        returns = 0;
      }
    }
  }

  private boolean fill() {
    if (base + next - held > KEPT) {
      throw tooLong();
    }
    while (next == valid && !(ended && valid == limit)) {
      if (!ended) {
        load();
      }
      validate();
    }
    return next < valid;
  }

  private void load() {
    if (limit + CHUNK > bytes.length && bytes.length < 2 * KEPT) {
      bytes = Arrays.copyOf(bytes, 2 * bytes.length);
      words = ByteBuffer.wrap(bytes);
    } else if (limit + CHUNK > bytes.length) {
      int dropped = next - KEPT;
      countTo(dropped);
      System.arraycopy(bytes, dropped, bytes, 0, limit - dropped);
      base += dropped;
      next -= dropped;
      valid -= dropped;
      limit -= dropped;
      counted -= dropped;
    }
    boolean isFirst = limit == 0;
    int count = input.read(bytes, limit, CHUNK);
    limit += count;
    ended = count < CHUNK;
    if (isFirst && limit > 1 && (bytes[0] == 0 || bytes[1] == 0)) {
      throw input.notText(1);
    }
    // DOS ended a file with Ctrl-Z.
    while (ended && limit > valid && bytes[limit - 1] == 0x1A) {
      limit--;
    }
  }

  /** Lets a character pass that a line end cuts short, so that only its line is broken. */
  private void validate() {
    int ascii = valid;
    while (ascii + Long.BYTES <= limit && (words.getLong(ascii) & TOP_BITS) == 0) {
      ascii += Long.BYTES;
    }
    ByteBuffer unchecked = ByteBuffer.wrap(bytes, ascii, limit - ascii);
    CoderResult result;
    do {
      result = validator.decode(unchecked, discarded.clear(), false);
      if (result.isError()) {
        int after = unchecked.position() + result.length();
        int lead = bytes[unchecked.position()] & 0xFF;
        if (lead < 0xC2
            || lead > 0xF4
            || after == limit
            || (bytes[after] != '\n' && bytes[after] != '\r')) {
          countTo(unchecked.position());
          throw input.undecodable(line);
        }
        unchecked.position(after);
      }
    } while (!result.isUnderflow());
    valid = ended ? limit : unchecked.position();
  }

  @Override
  public void close() {
    input.close();
  }
}
