package dev.weir.formats.table;

import dev.weir.core.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells totals from rows by arithmetic and by shape, in any language.
 *
 * <p>A line earns points for what a row would hardly show by chance: numbers that are the sums of
 * those above, the more so the more digits and addends they have; blanks and labels where rows have
 * none; a known label. So 1, 2, 3 is data, and 10, 20, 30, 60 is not.
 */
final class TotalsFinder {
  enum Verdict {
    ROW,
    /** It is a total unless a row follows. */
    CLOSING,
    TOTAL
  }

  /** The last line is only one, so it can be tried on less evidence than all the others. */
  private static final int POINTS_AT_END = 4;

  private static final int POINTS_ANYWHERE = 8;
  private static final int MOST_MARKS = 100;
  private static final int MOST_DIGITS = 4;

  private final int width;
  private final RowProfile rows;
  private final ColumnSums sums;
  private final ColumnSums top;

  /** These are the sums at the latest totals. A subtotal counts from one of them. */
  private final Deque<ColumnSums> marks = new ArrayDeque<>();

  private ColumnSums atBlank;
  private @Nullable TableLine first;
  private @Nullable TableLine latest;

  // Small subtotals prove each other if they follow one another without a break to the end.
  private final List<TableLine> chain = new ArrayList<>();
  private ColumnSums atLink;
  private int chainPoints;

  TotalsFinder(int width, RowProfile rows) {
    this.width = width;
    this.rows = rows;
    sums = new ColumnSums(width);
    top = sums.copy();
    atBlank = top;
    atLink = top;
  }

  /** Judges a line, which the caller passes to {@link #addRow} if it turns out to be a row. */
  Verdict judge(TableLine line, RowProfile.Comparison shape, boolean isSetOff) {
    int oddness = (shape.gaps() > 0 ? 2 : 0) + (shape.textForFigures() > 0 ? 2 : 0);
    boolean isOdd = oddness > 0 || line.hasTotalsLabel;
    int leastAddends = (marks.isEmpty() ? line.hasTotalsLabel && shape.gaps() > 0 : isOdd) ? 1 : 2;
    int best = Math.max(points(line, top, isOdd, leastAddends), points(line, atBlank, isOdd, 2));
    for (ColumnSums mark : marks) {
      best = Math.max(best, points(line, mark, isOdd, leastAddends));
      if (!isOdd) {
        break;
      }
    }
    int points = best == 0 ? 0 : best + oddness + looks(line, shape) + (isSetOff ? 1 : 0);
    atBlank = line.afterBlank ? sums.copy() : atBlank;
    if (points >= POINTS_ANYWHERE || (best > 0 && line.hasTotalsLabel)) {
      if (marks.size() == MOST_MARKS) {
        marks.removeLast();
      }
      marks.addFirst(sums.copy());
      atLink = marks.getFirst();
      return Verdict.TOTAL;
    }
    boolean closes =
        points >= POINTS_AT_END
            || line.isPlainTotal
            || ((line.hasMeanLabel || shape.textForFigures() > 0 || (isSetOff && shape.gaps() > 0))
                && isSummary(line));
    return closes ? Verdict.CLOSING : Verdict.ROW;
  }

  /** A total has one label, which is new. A row has texts of its own, or those of other rows. */
  private int looks(TableLine line, RowProfile.Comparison shape) {
    int texts = 0;
    int known = 0;
    for (int field = 0; field < width; field++) {
      ValueOutline cell = line.cell(field);
      if (cell.form() == ValueOutline.Form.DATE && rows.isLike(cell, field)) {
        return -POINTS_AT_END;
      }
      if (cell.hasValue() && !cell.isFigure()) {
        texts++;
        known += rows.isLike(cell, field) ? 1 : 0;
      }
    }
    if (shape.gaps() > 0) {
      return 0;
    }
    return texts > 0 && known == texts ? -3 : texts - known > 1 ? -1 : 0;
  }

  /** Returns the evidence that a line holds the sums of the rows since a mark, or 0. */
  private int points(TableLine line, ColumnSums mark, boolean isOdd, int leastAddends) {
    int points = 0;
    int matches = 0;
    int misses = 0;
    for (int field = 0; field < width; field++) {
      ValueOutline cell = line.cell(field);
      double amount = cell.amount();
      long addends = sums.addendsSince(mark, field);
      if (Double.isNaN(amount) || (amount == 0 && addends == 0)) {
        continue;
      }
      double sum = sums.sumSince(mark, field);
      int many = sums.growsSince(mark, field) ? 2 * (int) Math.min(2, addends - 2) : 0;
      // The first column may number the rows, and 1 and 2 make 3.
      boolean mayCount = amount != 0 && addends >= (field == rows.first ? 3 : leastAddends);
      if (mayCount && isClose(amount, sum)) {
        points += addends == 1 ? 0 : field == rows.first ? many : digits(amount) + many;
        matches++;
      } else if (many > 2 && Math.abs(amount - sum) <= Math.abs(sum) / 500) {
        // Rounded parts miss their total by a little.
        points += many;
        matches++;
      } else if (!rows.isPeriod(cell, field)) {
        if (field == rows.first && !line.hasTotalsLabel) {
          return 0;
        }
        misses++;
      }
    }
    if (matches == 0 || (!line.hasTotalsLabel && misses > (isOdd ? 3 * matches : matches + 1))) {
      return 0;
    }
    // A label, or earlier totals, let the least agreement count.
    boolean isExpected = line.hasTotalsLabel || (leastAddends == 1 && misses == 0);
    return Math.max(isExpected ? 1 : 0, points - (isOdd ? 1 : 2) * misses);
  }

  /** Whether a line has the number of the rows or their mean, and no other number. */
  private boolean isSummary(TableLine line) {
    long count = sums.rowsSince(top);
    boolean found = false;
    for (int field = 0; field < width && count > 1; field++) {
      double amount = line.cell(field).amount();
      if (rows.isPeriod(line.cell(field), field)) {
        continue;
      }
      double mean = sums.sumSince(top, field) / (double) count;
      if (amount == (double) count || Math.abs(amount - mean) <= Math.abs(mean) / 500) {
        found = true;
      } else if (!Double.isNaN(amount)) {
        return false;
      }
    }
    ValueOutline label = line.cell(rows.first);
    return found && !label.isFigure() && !rows.isLike(label, rows.first);
  }

  /** Counts a number's digits but the zeros at its ends, one more from 10 up and one less below. */
  private static int digits(double amount) {
    long rest = Math.round(Math.min(1e15, Math.abs(amount) * 100));
    while (rest > 0 && rest % 10 == 0) {
      rest /= 10;
    }
    int digits = Math.min(MOST_DIGITS, Long.toString(rest).length());
    return Math.abs(amount) < 10 ? digits - 1 : digits + 1;
  }

  /** Within the rounding of money, and of adding doubles. */
  private static boolean isClose(double amount, double sum) {
    return Math.abs(amount - sum) <= Math.min(0.0101, Math.abs(sum) / 1e4) + Math.abs(sum) / 1e11;
  }

  void addRow(TableLine row) {
    first = first == null ? row : first;
    latest = row;
    int points = points(row, atLink, false, chain.isEmpty() ? 2 : 1);
    // A row may equal the one above it, but then it has no label of the other links.
    points = sums.rowsSince(atLink) > 1 || sharesLabel(row) ? points : 0;
    sums.add(row);
    if (points > 0 && chain.size() < MOST_MARKS) {
      chain.add(row);
      chainPoints += points;
      atLink = sums.copy();
    }
  }

  /** Whether a line has a text or a blank as the first link has, and unlike the first row. */
  private boolean sharesLabel(TableLine line) {
    for (int field = 0; field < width && first != null && !chain.isEmpty(); field++) {
      ValueOutline cell = line.cell(field);
      ValueOutline link = chain.get(0).cell(field);
      ValueOutline row = first.cell(field);
      if (!cell.isFigure()
          && !link.isFigure()
          && cell.key() == link.key()
          && cell.key() != row.key()) {
        return true;
      }
    }
    return false;
  }

  /** Whether a line is large enough to be a total of these rows and of others that are not here. */
  boolean mayAddUpMore(TableLine line, RowProfile.Comparison shape) {
    return (line.hasMeanLabel && !shape.leadIsLike())
        || outweighs(line, top, shape.gaps() > 0 || shape.textForFigures() > 0);
  }

  /** Tells the same of the first row. */
  boolean mayOpenWithTotal() {
    return first != null && outweighs(first, sumsOf(first), false);
  }

  private ColumnSums sumsOf(TableLine line) {
    ColumnSums itself = new ColumnSums(width);
    itself.add(line);
    return itself;
  }

  private boolean outweighs(TableLine line, ColumnSums mark, boolean isOdd) {
    int large = 0;
    int small = 0;
    for (int field = 0; field < width; field++) {
      ValueOutline cell = line.cell(field);
      if (!(Math.abs(cell.amount()) > 0) || rows.isPeriod(cell, field)) {
        continue;
      }
      if (!sums.growsSince(mark, field) && isOdd) {
        return true;
      }
      boolean isLarge =
          sums.addendsSince(mark, field) > 1
              && sums.growsSince(mark, field)
              && Math.abs(cell.amount()) >= Math.abs(sums.sumSince(mark, field));
      large += isLarge ? 1 : 0;
      small += isLarge ? 0 : 1;
    }
    return large > 0 && (small <= 2 * large || isOdd);
  }

  /** Returns the lines that were taken for rows, and that all rows together show to be totals. */
  List<Long> finish(List<TableLine> closing) {
    List<Long> lines = new ArrayList<>();
    if (first != null && isTotalOfOthers(first)) {
      lines.add(first.number);
    }
    for (TableLine line : closing) {
      addRow(line);
    }
    // A grand total may stand below the last subtotal.
    if (chain.size() > 1
        && chainPoints >= POINTS_AT_END
        && sharesLabel(chain.get(chain.size() - 1))
        && sums.rowsSince(atLink) < 2) {
      lines.addAll(Lists.map(chain, link -> link.number));
      for (int field = 0; latest != null && field < width; field++) {
        // The sum holds the rows, their subtotals and the grand total.
        if (isClose(3 * latest.cell(field).amount(), sums.sumSince(top, field))) {
          lines.add(latest.number);
        }
      }
    }
    return lines;
  }

  /** Some reports put the total first. */
  private boolean isTotalOfOthers(TableLine line) {
    return points(line, sumsOf(line), line.hasTotalsLabel, 2)
        >= (line.hasTotalsLabel ? 1 : POINTS_AT_END + 2);
  }
}
