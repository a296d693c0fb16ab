package dev.weir.formats.staging;

import dev.weir.core.sql.Type;
import org.jspecify.annotations.Nullable;

/** Holds one column of a row group in Parquet's plain encoding, and is reused for later groups. */
final class ColumnBuffer {
  private static final int SAMPLED = 2_000;

  /** Each text follows its length. Nulls take no room. */
  final GrowingBytes values = new GrowingBytes();

  /** This has a bit set for each row that has a value. */
  final GrowingBytes present = new GrowingBytes();

  int count;
  long least;
  long greatest;

  /** After {@link #parse}, whether these values print as all of the texts. */
  boolean replacesTexts;

  void clear() {
    values.size = 0;
    present.size = 0;
    count = 0;
    least = Long.MAX_VALUE;
    greatest = Long.MIN_VALUE;
  }

  /** Counts a value that has been put into {@link #values}. */
  void added(int row) {
    present.setBit(row);
    count++;
  }

  void add(int row, Type type, long value) {
    switch (type.kind()) {
      case DATE -> values.addInt((int) value);
      case BOOLEAN -> {
        values.padToBits(count + 1);
        if (value != 0) {
          values.setBit(count);
        }
      }
      default -> values.addLong(value);
    }
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
    added(row);
  }

  /** Parses those of a column's texts that are in the plain spelling of the type. */
  void parse(ColumnBuffer texts, Type type) {
    clear();
    replacesTexts = true;
    for (int row = 0, at = 0; at < texts.values.size; row++) {
      if (texts.present.hasBit(row)) {
        at = parseOne(texts.values, at, row, type);
      }
    }
  }

  private int parseOne(GrowingBytes texts, int at, int row, Type type) {
    int from = at + Integer.BYTES;
    int to = from + texts.words.getInt(at);
    long value = PlainValueParser.parse(type, texts.array, from, to);
    if (value != PlainValueParser.NONE) {
      add(row, type, value);
    }
    replacesTexts &=
        value != PlainValueParser.NONE
            && PlainValueParser.printsAsWritten(type, texts.array, from, to);
    return to;
  }

  /** Returns the type that most of the first texts plainly spell, with room for their fractions. */
  @Nullable Type plainType() {
    Type chosen = null;
    int lead = 0;
    for (int seen = 0, at = 0; seen < Math.min(count, SAMPLED) && lead > -8; seen++) {
      int from = at + Integer.BYTES;
      at = from + values.words.getInt(at);
      if (chosen != null
          && PlainValueParser.parse(chosen, values.array, from, at) != PlainValueParser.NONE) {
        lead++;
        continue;
      }
      Type type = PlainValueParser.typeOf(values.array, from, at);
      boolean takesOver =
          type != null && (chosen == null || (chosen.isNumber() && type.scale() > chosen.scale()));
      chosen = takesOver ? type : chosen;
      lead += takesOver ? 1 : -1;
    }
    return lead > 0 ? chosen : null;
  }
}
