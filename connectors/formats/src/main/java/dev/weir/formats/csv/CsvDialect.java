package dev.weir.formats.csv;

/**
 * How one file writes its fields.
 *
 * @param separator {@link #NO_SEPARATOR} in a file of one column
 */
record CsvDialect(char separator, Padding padding) {
  /** A line end, because no field is ever followed by one and then by another field. */
  static final char NO_SEPARATOR = '\n';

  /** The spaces around unquoted values that are not part of them. */
  enum Padding {
    NONE,
    ONE_SPACE,
    ALIGNED
  }

  CsvDialect(char separator) {
    this(separator, Padding.NONE);
  }

  static boolean canSeparate(char c) {
    return c != '"' && c != '\n' && c != '\r' && c != 0 && !Character.isSurrogate(c);
  }

  /** The delimiter of a staging file that can take this file's plain lines as they are. */
  char stagedAs() {
    boolean usable =
        separator < 0x7F
            && separator != NO_SEPARATOR
            && separator != ' '
            && !Character.isLetterOrDigit(separator);
    return usable ? separator : ',';
  }

  static String describe(char separator) {
    if (separator == '\t') {
      return "tab";
    }
    return Character.isISOControl(separator)
        ? "character " + (int) separator
        : "'" + separator + "'";
  }
}
