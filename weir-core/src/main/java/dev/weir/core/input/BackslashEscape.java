package dev.weir.core.input;

/** Says where in a CSV file a backslash escapes the next character. */
public enum BackslashEscape {
  /** A backslash is text, and a quote in quotes is doubled, as in RFC 4180. */
  NONE,
  /** It escapes inside quotes only, as Spark writes. */
  IN_QUOTES,
  /** It escapes in every field, and {@code \N} is null, as in dumps of MySQL and PostgreSQL. */
  EVERYWHERE
}
