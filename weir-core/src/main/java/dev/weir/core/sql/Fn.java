package dev.weir.core.sql;

/** Scalar operations. A null operand gives null, unless a comment says otherwise. */
public enum Fn {
  EQ,
  NE,
  LT,
  LE,
  GT,
  GE,
  /** Equality in which null equals null. */
  SAME,
  AND,
  OR,
  NOT,
  IS_NULL,
  IS_NAN,
  IS_FINITE,
  /** The first operand equals one of the others. */
  IN,
  /** Condition, value if true, value if false or null. Only the chosen value is computed. */
  IF,
  COALESCE,
  ADD,
  SUBTRACT,
  MULTIPLY,
  /** In doubles; null for a divisor of zero. */
  DIVIDE,
  ABS,
  SQRT,
  /** Of a date or a time, since 1970. */
  EPOCH_MICROS,
  /** A bigint, never null, that is equal for equal operands. Engines differ in it. */
  HASH,
  /** Text and a pattern of {@code %} and {@code _}, with no escape. */
  LIKE,
  /** In code points. */
  LENGTH,
  LOWER,
  STARTS_WITH,
  /** Without spaces, tabs and no-break spaces at either end. */
  TRIM,
  /** Text, what to find, what to put in its place. */
  REPLACE,
  /**
   * Text, and a literal of our own in the regex syntax common to all engines, which it must match
   * whole.
   */
  FULL_MATCH,
  /** Text, and a literal as for {@link #FULL_MATCH}: the text without any of its matches. */
  REMOVE_MATCHES,
  /** Text, and a literal {@link UserRegex} to find anywhere in it. */
  SEARCH,
  /** Text, and a literal {@link TextTest}. */
  TEST,
  /**
   * Text, and a literal {@link TimePattern}: the instant, in UTC unless it has an offset, or null.
   */
  PARSE_TIME,
  /** A list of the operands, nulls included. */
  LIST,
  /** The number of a list's elements. */
  SIZE,
  FIRST_ELEMENT,
  /** A list without its nulls. */
  WITHOUT_NULLS,
  /** One row for each element of a list. It may only stand alone in a select list. */
  EXPLODE,
  /** A struct, and the literal name of its field. */
  FIELD,
  TO_JSON
}
