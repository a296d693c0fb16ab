package dev.weir.formats.csv;

import static dev.weir.formats.csv.CsvDialect.describe;

import dev.weir.core.ContractEdit;
import dev.weir.core.input.ReadOptions;
import java.util.Arrays;
import java.util.List;

/** Decides a file's separator by how good a table each candidate makes of its head. */
final class SeparatorDetector {
  private static final char[] CANDIDATES = {',', ';', '\t', '|'};

  private SeparatorDetector() {}

  static HeaderFinder choose(CsvReadBuffer buffer, ReadOptions options) {
    HeaderFinder oneColumn = new HeaderFinder(buffer, CsvDialect.NO_SEPARATOR, 0, 1, options);
    boolean tsv = buffer.input.file().extension().equals("tsv");
    HeaderFinder best = null;
    HeaderFinder tied = null;
    for (char separator : CANDIDATES) {
      if (!occurs(separator, buffer, oneColumn)) {
        continue;
      }
      HeaderFinder head = new HeaderFinder(buffer, separator, 0, 1, options);
      if (head.lines.isEmpty()) {
        return head;
      }
      if (isTable(head, oneColumn, options)) {
        int order = best == null ? 1 : compare(head, best, tsv);
        best = order > 0 ? head : best;
        tied = order > 0 ? null : order == 0 ? head : tied;
      }
    }
    if (best != null && tied != null) {
      throw buffer
          .input
          .refusal(
              best.header().line(),
              "both %s and %s could be the separator. Set `delimiter` to the right one."
                  .formatted(describe(best.separator), describe(tied.separator)))
          .suggesting(
              ContractEdit.ofFrom("delimiter", best.separator == '\t' ? "tab" : "" + best.separator)
                  .onlyIf("it is not " + describe(tied.separator)));
    }
    return best == null ? oneColumn : best;
  }

  private static boolean occurs(char separator, CsvReadBuffer buffer, HeaderFinder head) {
    int end = head.lines.isEmpty() ? 0 : head.lines.get(head.lines.size() - 1).end();
    for (int at = 0; at < end; at++) {
      if (buffer.bytes[at] == separator) {
        return true;
      }
    }
    return false;
  }

  /** Whether this is a table, and not one column whose values hold the separator. */
  private static boolean isTable(HeaderFinder head, HeaderFinder oneColumn, ReadOptions options) {
    LineProfile header = head.header();
    if (header.width() == 1) {
      return false;
    }
    if (head.matches > 0 && head.matches >= oneColumn.matches) {
      return true;
    }
    if (!head.hasHeader
        && options.expected().all().size() == 1
        && (header.spaced() || head.lines.stream().anyMatch(line -> line.width() == 1))) {
      return false;
    }
    long fitting = fitting(head);
    boolean prose = header.spaced() && fitting == 0 && !head.rows().isEmpty();
    if (prose || (oneColumn.matches > 0 && (fitting == 0 || !head.isCertain()))) {
      return false;
    }
    List<LineProfile> above = head.lines.subList(0, head.index);
    long singlesAbove =
        above.stream().filter(line -> line.width() == 1 && !line.startsWithHash()).count();
    if (singlesAbove == 0 || (head.isCertain() && fitting > 0)) {
      return true;
    }
    boolean regular = fitting * 5 >= head.rows().size() * 4L;
    return regular && (header.afterBlank() || (!header.spaced() && fitting >= singlesAbove));
  }

  private static int compare(HeaderFinder a, HeaderFinder b, boolean tsv) {
    int order = Arrays.compare(scores(a, tsv), scores(b, tsv));
    if (order != 0) {
      return order;
    }
    int inA = a.header().width() - 1;
    int inB = b.header().width() - 1;
    return inA >= 2 * inB ? 1 : inB >= 2 * inA ? -1 : 0;
  }

  /** Returns a candidate's scores, the most important first. A higher score is better. */
  private static long[] scores(HeaderFinder head, boolean tsv) {
    LineProfile header = head.header();
    LineProfile firstRow = head.rows().isEmpty() ? header : head.rows().get(0);
    long fitting = fitting(head);

    return new long[] {
      head.matches,
      head.isAsWideAsExpected() ? 1 : 0,
      fitting > 0 && fitting * 2 >= head.rows().size() ? 1 : 0,
      header.spaced() && !firstRow.spaced() ? 0 : 1,
      -head.lines.stream().filter(LineProfile::oddQuotes).count(),
      firstRow.fits(header) ? 1 : 0,
      -header.line(),
      fitting,
      tsv && head.separator == '\t' ? 1 : 0,
      header.spaced() ? 0 : 1
    };
  }

  private static long fitting(HeaderFinder head) {
    return head.rows().stream().filter(head.header()::fits).count();
  }
}
