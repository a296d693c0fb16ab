package dev.weir.formats.csv;

/**
 * Describes a record near the top of a CSV file under one separator, to help find the header.
 *
 * @param start its offset from the top
 * @param reach the number of fields up to the last that has a value
 * @param filled the number of fields that have a value
 * @param hasNumbers whether any field is a number or a date
 * @param likeData whether any such field is other than a year, which could name a column
 * @param spaced whether a space follows each separator
 * @param oddQuotes whether a quote is broken or inside an unquoted field
 * @param startsWithHash whether it starts with {@code #}
 * @param comment whether it is like {@code # Source: shop}
 */
record LineProfile(
    long line,
    int start,
    int end,
    int width,
    int reach,
    int filled,
    boolean firstBlank,
    boolean hasNumbers,
    boolean likeData,
    boolean spaced,
    boolean oddQuotes,
    boolean startsWithHash,
    boolean comment,
    boolean multiline,
    boolean afterBlank) {

  static LineProfile of(CsvRecordSplitter record, boolean afterBlank) {
    CsvFields fields = record.fields();
    int reach = fields.reach();
    int filled = 0;
    boolean numbers = false;
    boolean likeData = false;
    boolean spaced = reach > 1;
    boolean oddQuotes = false;
    for (int field = 0; field < reach; field++) {
      filled += fields.isBlank(field) ? 0 : 1;
      if (!likeData && fields.isNumeric(field)) {
        numbers = true;
        likeData = !isYear(fields.trimmed(field));
      }
      spaced = spaced && (field == 0 || fields.spacesBefore(field) > 0);
      oddQuotes |= !fields.isQuoted(field) && fields.holds(field, '"');
    }
    boolean hashed = !fields.isBlank(0) && fields.bytes[fields.start(0)] == '#';
    return new LineProfile(
        record.line,
        record.buffer.start,
        record.end,
        fields.count,
        reach,
        filled,
        fields.isBlank(0),
        numbers,
        likeData,
        spaced,
        oddQuotes,
        hashed,
        hashed && fields.holds(0, ':'),
        record.multiline,
        afterBlank);
  }

  private static boolean isYear(String number) {
    return number.length() == 4 && (number.startsWith("19") || number.startsWith("20"));
  }

  /** Whether the two have the same fields, but for empty ones at the end. */
  boolean fits(LineProfile other) {
    return reach <= other.width && other.reach <= width;
  }
}
