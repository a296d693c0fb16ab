package dev.weir.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Describes a line that is not blank by the looks of its values. */
public final class TableLine {
  private static final int LONGEST_LABEL = 80;

  final long number;

  /** Whether a blank line stands above it. */
  final boolean afterBlank;

  /** Whether it has the header's number of fields. Otherwise it is malformed in any case. */
  final boolean fits;

  /** The number of fields that are not blank. */
  int filled;

  /** The first of those fields. */
  int lead;

  /** Whether a field starts or ends in a totals label. */
  boolean hasTotalsLabel;

  /** Whether it has a totals label and nothing more in its first value, and then only numbers. */
  boolean isPlainTotal;

  /** Whether its first value is a word such as "Average". */
  boolean hasMeanLabel;

  private final ValueOutline[] cells;
  private int count;

  /** Starts a line of so many fields, which {@link #add} then takes in order. */
  public TableLine(long number, int fields, boolean afterBlank, boolean fits) {
    this.number = number;
    this.afterBlank = afterBlank;
    this.fits = fits;
    cells = new ValueOutline[fields];
  }

  /** Adds the next field, as UTF-8. */
  public void add(byte[] text, int from, int to) {
    ValueOutline cell = ValueOutline.of(text, from, to);
    if (!cell.isBlank()) {
      boolean mayBeLabel = cell.hasValue() && !cell.isFigure() && to - from <= LONGEST_LABEL;
      String label = mayBeLabel ? new String(text, from, to - from, UTF_8) : "";
      boolean isLabel = mayBeLabel && TotalsLabels.isIn(label);
      hasTotalsLabel |= isLabel;
      if (filled++ == 0) {
        lead = count;
        hasMeanLabel = mayBeLabel && TotalsLabels.namesMean(label);
        isPlainTotal = isLabel && TotalsLabels.isWhole(label);
      } else {
        isPlainTotal &= cell.form() == ValueOutline.Form.NUMBER || !cell.hasValue();
      }
    }
    cells[count++] = cell;
  }

  ValueOutline cell(int field) {
    return field < count ? cells[field] : ValueOutline.BLANK;
  }
}
