package dev.weir.formats.csv;

import dev.weir.core.WeirException;
import dev.weir.core.input.BackslashEscape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ReadOptions;
import dev.weir.formats.text.Utf8Input;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;

/** Decodes backslash escapes, and finds out whether a file has them. */
final class Backslashes {
  private static final String LETTERS = "tnrbfvZ";
  private static final String CONTROLS = "\t\n\r\b\f\u000b\u001a";

  private Backslashes() {}

  /** A backslash before a character that needs no escape is kept. */
  static byte[] unescape(byte[] text, int from, int to, BackslashEscape where, byte separator) {
    boolean isDump = where == BackslashEscape.EVERYWHERE;
    if (isDump && isNull(text, from, to)) {
      return new byte[0];
    }
    byte[] value = new byte[to - from];
    int size = 0;
    for (int at = from; at < to; at++) {
      byte b = text[at];
      if (b == '\\' && at + 1 < to) {
        int letter = isDump ? LETTERS.indexOf(text[at + 1]) : -1;
        if (letter >= 0) {
          b = (byte) CONTROLS.charAt(letter);
          at++;
        } else if (needsEscape(text[at + 1], separator)) {
          b = text[++at];
        }
      }
      value[size++] = b;
    }
    return Arrays.copyOf(value, size);
  }

  private static boolean isNull(byte[] text, int from, int to) {
    return to - from == 2 && text[from] == '\\' && text[from + 1] == 'N';
  }

  private static boolean needsEscape(byte b, byte separator) {
    return b == '"' || b == '\\' || b == separator || CsvReadBuffer.isBreak(b);
  }

  /** Whether a backslash in the record stands before a quote, a separator or a line end. */
  static boolean mayEscapeIn(CsvRecordSplitter record, char separator) {
    byte[] text = record.buffer.bytes;
    for (int at = record.buffer.start; at < record.end; at++) {
      if (text[at] == '\\' && text[at + 1] != '\\' && needsEscape(text[at + 1], (byte) separator)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Reads a whole file in each way. Escapes are believed only if they mend some records, break
   * none, and no backslash shows that its writer did not escape it.
   */
  static BackslashEscape detect(DataFile file, ReadOptions options) {
    Trial plain = new Trial(file, options, BackslashEscape.NONE);
    Trial inQuotes = new Trial(file, options, BackslashEscape.IN_QUOTES);
    Trial everywhere = new Trial(file, options, BackslashEscape.EVERYWHERE);
    if (!inQuotes.mends(plain)) {
      return everywhere.mends(plain) ? BackslashEscape.EVERYWHERE : BackslashEscape.NONE;
    }
    return everywhere.mends(inQuotes) || (everywhere.mends(plain) && everywhere.hasNull)
        ? BackslashEscape.EVERYWHERE
        : BackslashEscape.IN_QUOTES;
  }

  /** Holds what goes wrong when a file is read in one way. */
  private static final class Trial {
    private final BackslashEscape where;
    private final BitSet faultyLines = new BitSet();
    private boolean isRefused;
    private boolean hasNull;
    private boolean hasLoneBackslash;
    private boolean hasDoubledBackslash;

    Trial(DataFile data, ReadOptions options, BackslashEscape where) {
      this.where = where;
      try (Utf8Input input = new Utf8Input(data, options.encoding(), new AtomicLong())) {
        CsvFile file = CsvFile.open(input, options.escaping(where));
        byte separator = (byte) file.dialect().separator();
        for (CsvRecordSplitter record = file.records(); record.next(); ) {
          if (!record.isBlank() && !isSound(record, file.header(), separator)) {
            faultyLines.set((int) Math.min(record.line, Integer.MAX_VALUE - 1));
          }
        }
      } catch (WeirException e) {
        isRefused = true;
      }
    }

    private boolean isSound(CsvRecordSplitter record, CsvHeader header, byte separator) {
      if (record.plain) {
        return record.fieldCount == header.width() || header.fits(record.fields());
      }
      CsvFields fields = record.fields();
      boolean isSound = record.fault == null && header.fits(fields);
      for (int field = 0; isSound && field < fields.count; field++) {
        if (fields.hasEscapes(field)) {
          inspect(fields, field, separator);
        }
        if (!fields.isQuoted(field) && fields.holds(field, '"')) {
          // A writer that escapes quotes outside quotes escapes them all.
          isSound = escapesAllQuotes(fields, field) == (where == BackslashEscape.EVERYWHERE);
        }
      }
      return isSound;
    }

    private static boolean escapesAllQuotes(CsvFields fields, int field) {
      for (int at = fields.start(field); at < fields.end(field); at++) {
        if (fields.bytes[at] == '"'
            && (at == fields.start(field) || fields.bytes[at - 1] != '\\')) {
          return false;
        }
      }
      return true;
    }

    private void inspect(CsvFields fields, int field, byte separator) {
      if (!fields.isQuoted(field) && isNull(fields.bytes, fields.start(field), fields.end(field))) {
        hasNull = true;
        return;
      }
      for (int at = fields.start(field); at < fields.end(field); at++) {
        if (fields.bytes[at] == '\\') {
          byte next = fields.bytes[++at];
          hasDoubledBackslash |= next == '\\';
          hasLoneBackslash |= !needsEscape(next, separator);
        }
      }
    }

    boolean mends(Trial other) {
      // Beside C:\temp, neither \t nor \\ can be trusted to be an escape.
      boolean isDoubtful =
          hasLoneBackslash && (hasDoubledBackslash || where == BackslashEscape.EVERYWHERE);
      BitSet broken = (BitSet) faultyLines.clone();
      broken.andNot(other.faultyLines);
      return !isRefused
          && !isDoubtful
          && broken.isEmpty()
          && (other.isRefused || !faultyLines.equals(other.faultyLines));
    }
  }
}
