package dev.weir.formats.csv;

import java.nio.ByteBuffer;

/**
 * Recognises, eight bytes at a time, a line that is strict RFC 4180 on its own and so can be copied
 * whole. Each mask has the top bit set in the bytes that it marks.
 */
final class StrictLineScanner {
  private static final long EACH = 0x0101010101010101L;
  private static final long TOP = EACH << 7;
  private static final long LOW = ~TOP;
  private static final long QUOTES = '"' * EACH;
  private static final long PAST_CONTROLS = (0x80 - '\r' - 1) * EACH;

  private final long separators;

  int end;
  int fields;
  boolean ascii;

  /** Whether a quote is doubled, as it is in a formula that has been quoted. */
  boolean hasDoubledQuote;

  StrictLineScanner(char separator) {
    separators = separator * EACH;
  }

  /** The text must end in a control byte and eight more bytes of any value. */
  boolean scan(ByteBuffer words, int from) {
    int count = 1;
    long seen = 0;
    long faults = 0;
    long doubled = 0;
    long inQuotes = 0;
    long mayOpen = 0x80;
    long justClosed = 0;
    for (int at = from; ; at += Long.BYTES) {
      long word = words.getLong(at);
      long separator = zeros(word ^ separators);
      long stop = ~(((word & LOW) + PAST_CONTROLS) | word | separator) & TOP;
      long inLine = stop ^ (stop - 1);
      long quote = zeros(word ^ QUOTES) & inLine;
      separator &= inLine;
      seen |= word & inLine;
      if ((quote | inQuotes | justClosed) == 0) {
        mayOpen = separator >>> 56;
      } else {
        long inside = quote ^ (quote << 8);
        inside ^= inside << 16;
        inside ^= (inside << 32) ^ inQuotes;
        long closing = quote & ~inside;
        separator &= ~inside;
        long beforeOpening = separator | closing;
        faults |= quote & inside & ~(beforeOpening << 8 | mayOpen);
        long afterClosing = closing << 8 | justClosed;
        faults |= afterClosing & ~(separator | quote | stop);
        doubled |= afterClosing & quote;
        mayOpen = beforeOpening >>> 56;
        justClosed = closing >>> 56;
        inQuotes = (inside >> 63) & TOP;
      }
      count += (int) (((separator >>> 7) * EACH) >>> 56);
      if (stop != 0) {
        end = at + (Long.numberOfTrailingZeros(stop) >>> 3);
        fields = count;
        ascii = (seen & TOP) == 0;
        hasDoubledQuote = doubled != 0;
        return (faults | inQuotes) == 0 && CsvReadBuffer.isBreak(words.get(end));
      }
    }
  }

  private static long zeros(long word) {
    return ~(((word & LOW) + LOW) | word) & TOP;
  }
}
