package dev.weir.core.sql;

/** Lists the scalar operations. A null operand gives null, unless a comment says otherwise. */
public enum Fn {
  EQ,
  NE,
  LT,
  LE,
  GT,
  GE,
  /** Tests for equality, where null equals null. */
  SAME,
  AND,
  OR,
  NOT,
  IS_NULL,
  IS_NAN,
  IS_FINITE,
  /** Tests whether the first operand equals one of the others. */
  IN,
  /** Takes a condition, a value for true and one for false or null. It computes only one. */
  IF,
  COALESCE,
  ADD,
  SUBTRACT,
  MULTIPLY,
  /** Divides in doubles, and gives null for a divisor of zero. */
  DIVIDE,
  ABS,
  SQRT,
  /** Gives the microseconds from 1970 to a date or a time. */
  EPOCH_MICROS,
  /** Gives a bigint, never null, that is equal for equal operands. It differs between engines. */
  HASH,
  /**
   * Takes texts, then booleans, times and numbers of up to 18 digits, then the literal number of
   * texts. It gives a bigint, never null. Unlike {@link #HASH}, that is equal for different
   * operands only by the chance of 63 random bits, wherever their nulls are.
   */
  DIGEST,
  /** Takes text and a pattern of {@code %} and {@code _}, with no escape. */
  LIKE,
  /** Spells a binary value as two hexadecimal digits for each byte. */
  HEX,
  /** Counts code points. */
  LENGTH,
  LOWER,
  STARTS_WITH,
  /** Removes spaces, tabs, line ends and no-break spaces from both ends. */
  TRIM,
  /** Takes text, what to find, and what to put in its place. */
  REPLACE,
  /** Tests whether text wholly matches a literal regex of ours, in syntax that engines share. */
  FULL_MATCH,
  /** Removes all matches of such a regex from text. */
  REMOVE_MATCHES,
  /** Takes text, and a literal {@link UserRegex} to find anywhere in it. */
  SEARCH,
  /** Takes text, and a literal {@link TextTest}. */
  TEST,
  /** Takes text, and a literal {@link TextFunction}. */
  APPLY,
  /** Reads text by a literal {@link TimePattern}, in UTC unless it has an offset, or gives null. */
  PARSE_TIME,
  /** Makes a list of the operands, nulls included. */
  LIST,
  /** Counts a list's elements. */
  SIZE,

  WITHOUT_NULLS,
  /** Takes a list, a column that names each element in turn, and what that element becomes. */
  TRANSFORM,
  /** Takes a list, and a value to find in it. */
  CONTAINS,
  /** Joins a list of lists into one. A null among those lists has no elements. */
  FLATTEN,
  /**
   * Parses JSON that we wrote as a literal {@link Type}, which has lists and structs of text alone.
   * Every scalar in the JSON is a string or null, and an absent field is null.
   */
  FROM_JSON,
  /** Turns a map into a list of structs of {@code key} and {@code value}. */
  MAP_ENTRIES,
  /** Makes one row for each element of a list. It may only stand alone in a select list. */
  EXPLODE,
  /** Takes a struct, and the literal name of its field. */
  FIELD,
  TO_JSON
}
