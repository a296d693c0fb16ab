package dev.weir.formats.csv;

import java.util.stream.IntStream;

/** Watches a file's rows for signs of totals, which {@link TotalsFinder} then confirms or not. */
final class TotalsWatch {
  private static final int LABEL_FIELDS = 2;

  private final char separator;
  private long labelled;
  private boolean latestIsLabelled;

  TotalsWatch(char separator) {
    this.separator = separator;
  }

  void see(CsvRecordSplitter row) {
    latestIsLabelled = TotalsRow.hasLabel(row, separator, LABEL_FIELDS);
    labelled += latestIsLabelled ? 1 : 0;
  }

  /** Whether any row may be a total, other than a last one that {@link TotalsRow#matches}. */
  boolean suspects(CsvFields last) {
    if (TotalsRow.matches(last)) {
      return labelled > (latestIsLabelled ? 1 : 0);
    }
    return labelled > 0 || TotalsRow.hasLabel(last) || isBareSums(last);
  }

  private static boolean isBareSums(CsvFields last) {
    return last.isBlank(0)
        && last.reach() > 1
        && IntStream.range(1, last.count)
            .allMatch(field -> last.isBlank(field) || !Double.isNaN(TotalsRow.amount(last, field)));
  }
}
