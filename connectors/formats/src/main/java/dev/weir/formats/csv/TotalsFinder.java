package dev.weir.formats.csv;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds up a file's columns, to tell totals and subtotals from data that only looks like them. This
 * takes a pass of its own, and so is done only for a file in which some row looks so.
 */
final class TotalsFinder {
  private static final int MOST_SECTIONS = 1_000;
  private static final int LEAST_ADDENDS = 2;

  private final int width;
  private final double[] sums;
  private final long[] addends;
  private final boolean[] wasBlank;
  // These are the sums at the top and at each totals row. A subtotal counts from one of them.
  private final List<double[]> sections = new ArrayList<>();
  private final Set<Long> lines = new HashSet<>();
  // These rows are totals unless more numbers follow.
  private final List<Long> closing = new ArrayList<>();
  private double @Nullable [] opening;
  private long openingLine;
  private long rows;

  private TotalsFinder(int width) {
    this.width = width;
    sums = new double[width];
    addends = new long[width];
    wasBlank = new boolean[width];
    sections.add(sums.clone());
  }

  /** Returns the lines of the file's totals rows. */
  static Set<Long> totalsIn(CsvFile file) {
    TotalsFinder sums = new TotalsFinder(file.header().width());
    for (CsvRecordSplitter record = file.records(); record.next(); ) {
      if (record.fault == null && !record.isBlank() && file.header().fits(record.fields())) {
        sums.add(
            record.line,
            record.fields(),
            TotalsRow.hasLabel(record, file.dialect().separator(), sums.width));
      }
    }
    return sums.finish();
  }

  private void add(long line, CsvFields record, boolean hasLabel) {
    double[] amounts = new double[width];
    boolean hasAmount = false;
    boolean hasText = false;
    boolean hasOddBlank = false;
    for (int field = 0; field < width; field++) {
      amounts[field] = TotalsRow.amount(record, field);
      hasAmount |= !Double.isNaN(amounts[field]);
      hasText |= Double.isNaN(amounts[field]) && !record.isBlank(field);
      hasOddBlank |= rows > 0 && record.isBlank(field) && !wasBlank[field];
    }
    if (!hasAmount) {
      return;
    }

    if (hasLabel && isSum(amounts, hasOddBlank || !lines.isEmpty() ? 1 : LEAST_ADDENDS)) {
      lines.add(line);
      if (sections.size() == MOST_SECTIONS) {
        sections.remove(1);
      }
      sections.add(sums.clone());
      return;
    }
    if (hasLabel && rows == 0 && opening == null) {
      opening = amounts;
      openingLine = line;
    }
    boolean closes =
        hasLabel
            ? TotalsRow.matches(record)
            : !hasText && record.isBlank(0) && !wasBlank[0] && isSum(amounts, LEAST_ADDENDS + 1);
    if (closes) {
      closing.add(line);
    } else {
      closing.clear();
    }
    rows++;
    for (int field = 0; field < width; field++) {
      wasBlank[field] |= record.isBlank(field);
      if (Math.abs(amounts[field]) > 0) {
        sums[field] += amounts[field];
        addends[field]++;
      }
    }
  }

  private boolean isSum(double[] amounts, int leastAddends) {
    for (double[] section : sections) {
      // The first column numbers the rows, if it has numbers, and 1 and 2 make 3.
      for (int field = 1; field < width; field++) {
        if (addends[field] >= leastAddends
            && isClose(amounts[field], sums[field] - section[field])) {
          return true;
        }
      }
    }
    return false;
  }

  /** Within the rounding of money, and of adding doubles. */
  private static boolean isClose(double amount, double sum) {
    return amount != 0
        && Math.abs(amount - sum) <= Math.min(0.0101, Math.abs(sum) / 1e4) + Math.abs(sum) / 1e11;
  }

  private Set<Long> finish() {
    lines.addAll(closing);
    // Some reports put the total first, and it has then been added to the rest.
    for (int field = 1; opening != null && field < width; field++) {
      if (addends[field] > LEAST_ADDENDS && isClose(opening[field], sums[field] - opening[field])) {
        lines.add(openingLine);
      }
    }
    return lines;
  }
}
