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
  /**
   * Texts, then booleans, times and numbers of up to 18 digits, then the literal number of texts: a
   * bigint, never null. Unlike {@link #HASH}, it is equal for different operands only by the chance
   * of 63 random bits, wherever their nulls are.
   */
  DIGEST,
  /** Text and a pattern of {@code %} and {@code _}, with no escape. */
  LIKE,
  /** In code points. */
  LENGTH,
  LOWER,
  STARTS_WITH,
  /** Without spaces, tabs, line ends and no-break spaces at either end. */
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
  /** Text, and a literal {@link TextFunction}. */
  APPLY,
  /**
   * Text, and a literal {@link TimePattern}: the instant, in UTC unless it has an offset, or null.
   */
  PARSE_TIME,
  /** A list of the operands, nulls included. */
  LIST,
  /** The number of a list's elements. */
  SIZE,

  /** A list without its nulls. */
  WITHOUT_NULLS,
  /** A list, a column that names each element in turn, and what that element becomes. */
  TRANSFORM,
  /** A list, and a value to find in it. */
  CONTAINS,
  /** The elements of a list of lists; a null among those lists has none. */
  FLATTEN,
  /**
   * JSON that we wrote, and the literal {@link Type} that it has: lists and structs of text alone.
   * Every scalar in it is a string or null, and an absent field is null.
   */
  FROM_JSON,
  /** A map as a list of structs of {@code key} and {@code value}. */
  MAP_ENTRIES,
  /** One row for each element of a list. It may only stand alone in a select list. */
  EXPLODE,
  /** A struct, and the literal name of its field. */
  FIELD,
  TO_JSON
}
