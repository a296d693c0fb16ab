package dev.weir.core.sql;

import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/** Encodes where a record starts as one ordered number: its file's index, then its line. */
public final class Position {
  /** Starts the name of every column that Weir adds for itself. */
  public static final String RESERVED_PREFIX = "_weir_";

  public static final String COLUMN = RESERVED_PREFIX + "position";
  public static final Expr VALUE = new Expr.Column(COLUMN);
  public static final Select.Item ITEM = VALUE.as(COLUMN);
  public static final Field FIELD = new Field(COLUMN, Type.BIGINT);

  /** Records are ordered or grouped by this key. */
  public static final List<Expr> KEY = List.of(VALUE);

  /** Holds the positions of no records. */
  public static final Relation NONE = new Relation.Empty(Schema.of(FIELD));

  public static final long LINES_PER_FILE = 1L << 40;

  /** Gives a record's {@link #fileIndex}. No file is so long that the cast would round up. */
  public static final Expr FILE_INDEX =
      VALUE.dividedBy(Sql.literal(LINES_PER_FILE)).cast(Type.BIGINT);

  // Once two records share a line, a position holds a line and a place in that line. Its top bits
  // give a tier, and each tier leaves more bits for the place, so positions still rise.
  private static final int TIER_SHIFT = 37;
  private static final int[] PLACE_BITS = {0, 8, 18, 30};

  private Position() {}

  public static boolean isReserved(String column) {
    return column.toLowerCase(Locale.ROOT).startsWith(RESERVED_PREFIX);
  }

  /** Tests whether a record is one of those in a relation. */
  public static Expr isIn(Relation records) {
    return Sql.foundIn(KEY, records);
  }

  public static long of(int fileIndex, long line) {
    return fileIndex * LINES_PER_FILE + line;
  }

  public static int fileIndex(long position) {
    return (int) (position / LINES_PER_FILE);
  }

  /** Gives each record the value of its file, whose index is in {@code [from, to)}. */
  public static Expr byFile(int from, int to, IntFunction<Object> value) {
    return chooseByFile(from, to, index -> Sql.literal(value.apply(index)));
  }

  /** Does the same with an expression for each file. */
  public static Expr chooseByFile(int from, int to, IntFunction<Expr> value) {
    if (to - from <= 1) {
      return value.apply(from);
    }
    int middle = (from + to) / 2;
    return Sql.ifElse(
        VALUE.lt(Sql.literal(of(middle, 0))),
        chooseByFile(from, middle, value),
        chooseByFile(middle, to, value));
  }

  public static long line(long position) {
    return position % (1L << TIER_SHIFT) >> PLACE_BITS[tier(position)];
  }

  /** Gives the {@link #line} of each record. */
  public static Expr line(int files) {
    Expr offset = VALUE.minus(byFile(0, files, index -> of(index, 0)));
    Expr shared = Sql.call(Fn.APPLY, VALUE.cast(Type.TEXT), Sql.literal(new LineOf()));
    return Sql.ifElse(
        offset.lt(Sql.literal(1L << TIER_SHIFT)),
        offset.cast(Type.BIGINT),
        shared.cast(Type.BIGINT));
  }

  private record LineOf() implements TextFunction {
    @Override
    public String apply(String position) {
      return Long.toString(line(Long.parseLong(position)));
    }
  }

  /**
   * Returns the position of the next record, which may start on the same line. Its line is too low
   * only if the tier has no room for it: beyond line 524,287 after a line of over 256 records, or
   * beyond line 127 after one of over 262,144.
   */
  public static long after(long previous, int fileIndex, long line) {
    if (fileIndex != fileIndex(previous)) {
      return of(fileIndex, line);
    }
    int tier = tier(previous);
    long place = line > line(previous) ? 0 : previous % (1L << PLACE_BITS[tier]) + 1;
    if (place >> PLACE_BITS[tier] != 0 && tier + 1 < PLACE_BITS.length) {
      tier++;
    }
    long bits = (line << PLACE_BITS[tier]) + place;
    return bits >> TIER_SHIFT == 0
        ? Math.max(previous + 1, of(fileIndex, ((long) tier << TIER_SHIFT) + bits))
        : previous + 1;
  }

  private static int tier(long position) {
    return (int) (position % LINES_PER_FILE >> TIER_SHIFT);
  }
}
