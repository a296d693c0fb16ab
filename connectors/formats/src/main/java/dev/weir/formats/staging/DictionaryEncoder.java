package dev.weir.formats.staging;

import java.util.Arrays;

/** Dictionary-encodes a column with few distinct texts, which engines then test once each. */
final class DictionaryEncoder {
  private static final int MOST = 256;
  private static final int SLOT_BITS = 11;

  /** The entries are laid out as in {@link ColumnBuffer#values}. */
  final GrowingBytes entries = new GrowingBytes();

  /** This has one byte for each value. */
  final GrowingBytes indexes = new GrowingBytes();

  int count;
  private final int[] starts = new int[MOST];
  // Each slot holds an entry's index plus one, or 0.
  private final short[] slots = new short[1 << SLOT_BITS];

  /** Returns false if the column has too many different texts, or too few rows to gain. */
  boolean encode(ColumnBuffer texts) {
    if (texts.count < 2 * MOST) {
      return false;
    }
    entries.size = 0;
    indexes.size = 0;
    count = 0;
    Arrays.fill(slots, (short) 0);
    GrowingBytes values = texts.values;
    values.reserve(Long.BYTES);
    for (int at = 0; at < values.size; ) {
      int end = at + Integer.BYTES + values.words.getInt(at);
      int index = indexOf(values, at, end);
      if (index < 0) {
        return false;
      }
      indexes.add(index);
      at = end;
    }
    return true;
  }

  private int indexOf(GrowingBytes values, int from, int to) {
    long hash = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      hash = (hash + word(values, at, to)) * 0x9E3779B97F4A7C15L;
    }
    int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS));
    for (; slots[slot] != 0; slot = (slot + 1) % slots.length) {
      if (isAt(starts[slots[slot] - 1], values, from, to)) {
        return slots[slot] - 1;
      }
    }
    if (count == MOST) {
      return -1;
    }
    starts[count] = entries.size;
    entries.add(values.array, from, to).reserve(Long.BYTES);
    slots[slot] = (short) ++count;
    return count - 1;
  }

  /** Lengths come first, so the search never passes the entry's end. */
  private boolean isAt(int start, GrowingBytes values, int from, int to) {
    for (int offset = 0; offset < to - from; offset += Long.BYTES) {
      if (word(values, from + offset, to) != word(entries, start + offset, start + to - from)) {
        return false;
      }
    }
    return true;
  }

  /** Returns up to eight bytes, without those from {@code end} on. */
  private static long word(GrowingBytes bytes, int at, int end) {
    return bytes.words.getLong(at) & (-1L >>> (Byte.SIZE * Math.max(0, at + Long.BYTES - end)));
  }
}
