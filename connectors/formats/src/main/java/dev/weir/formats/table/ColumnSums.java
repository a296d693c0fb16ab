package dev.weir.formats.table;

/** Adds up each column of some rows. A copy marks a place, from which a later total may count. */
final class ColumnSums {
  private final double[] sums;
  private final double[] sizes;
  private final long[] addends;
  private long rows;

  ColumnSums(int width) {
    sums = new double[width];
    sizes = new double[width];
    addends = new long[width];
  }

  void add(TableLine row) {
    rows++;
    for (int field = 0; field < sums.length; field++) {
      double amount = row.cell(field).amount();
      if (Math.abs(amount) > 0) {
        sums[field] += amount;
        sizes[field] += Math.abs(amount);
        addends[field]++;
      }
    }
  }

  ColumnSums copy() {
    ColumnSums copy = new ColumnSums(sums.length);
    System.arraycopy(sums, 0, copy.sums, 0, sums.length);
    System.arraycopy(sizes, 0, copy.sizes, 0, sums.length);
    System.arraycopy(addends, 0, copy.addends, 0, sums.length);
    copy.rows = rows;
    return copy;
  }

  long rowsSince(ColumnSums mark) {
    return rows - mark.rows;
  }

  double sumSince(ColumnSums mark, int field) {
    return sums[field] - mark.sums[field];
  }

  /** Counts the numbers other than zero. */
  long addendsSince(ColumnSums mark, int field) {
    return addends[field] - mark.addends[field];
  }

  /** Whether the numbers have mostly one sign, so that their sum stands out among them. */
  boolean growsSince(ColumnSums mark, int field) {
    return Math.abs(sumSince(mark, field)) * 2 > sizes[field] - mark.sizes[field];
  }
}
