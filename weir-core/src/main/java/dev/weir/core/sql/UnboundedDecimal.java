package dev.weir.core.sql;

/** Chooses a type for a database's NUMERIC that has no precision, or more than a decimal has. */
public final class UnboundedDecimal {
  /** Stands for such a number until its values have been measured. */
  public static final Type TYPE = Type.decimal(0, 0);

  /** Leaves room for later snapshots, since a table's scale cannot change in place. */
  public static final int LEAST_SCALE = 9;

  private UnboundedDecimal() {}

  /** Returns the decimal type of this size, or {@link #TYPE} if there is none. */
  public static Type decimalOrOpen(int precision, int scale) {
    return precision > 0 && precision <= Type.MAX_PRECISION && scale >= 0 && scale <= precision
        ? Type.decimal(precision, scale)
        : TYPE;
  }

  /** Returns the type for values with at most so many digits before and after the point. */
  public static Type holding(long whole, long fraction) {
    return holding(whole, fraction, LEAST_SCALE);
  }

  /** Returns such a type with at least the wanted scale, as far as the digits leave room for it. */
  public static Type holding(long whole, long fraction, int wantedScale) {
    long scale = Math.max(fraction, Math.min(wantedScale, Type.MAX_PRECISION - whole));
    return whole + scale > Type.MAX_PRECISION
        ? Type.TEXT
        : Type.decimal(Type.MAX_PRECISION, (int) scale);
  }
}
