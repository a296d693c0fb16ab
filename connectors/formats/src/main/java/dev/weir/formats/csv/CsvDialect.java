package dev.weir.formats.csv;

import dev.weir.core.input.BackslashEscape;
import dev.weir.core.input.ReadOptions;
import java.util.Objects;

/**
 * Says how one CSV file separates and pads its fields.
 *
 * @param separator {@link #NO_SEPARATOR} in a file of one column
 */
record CsvDialect(char separator, Padding padding, BackslashEscape escape) {
  /** This is a line end, because a line end never stands between two fields of a record. */
  static final char NO_SEPARATOR = '\n';

  /** Says which spaces around unquoted values are not part of them. */
  enum Padding {
    NONE,
    ONE_SPACE,
    ALIGNED
  }

  CsvDialect(char separator, ReadOptions options) {
    this(
        separator,
        Padding.NONE,
        Objects.requireNonNullElse(options.escape(), BackslashEscape.NONE));
  }

  CsvDialect padded(Padding style) {
    return new CsvDialect(separator, style, escape);
  }

  static boolean canSeparate(char c) {
    return c != '"' && c != '\n' && c != '\r' && c != 0 && !Character.isSurrogate(c);
  }

  /** Returns the delimiter with which this file's strict lines can be staged as they are. */
  char stagingDelimiter() {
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
