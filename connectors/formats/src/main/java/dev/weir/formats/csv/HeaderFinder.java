package dev.weir.formats.csv;

import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.ReadOptions;
import dev.weir.formats.table.HeaderRows;
import dev.weir.formats.table.TableLine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Splits the top of a CSV file with one separator, and finds the header among its lines. */
final class HeaderFinder {
  private static final int MOST_LINES = 100;
  private static final int MOST_BYTES = 1 << 20;
  private static final int CONFIRMING_ROWS = 3;
  private static final int MOST_WIDE_TITLES = 3;
  private static final int COMPARED_ROWS = 20;

  final char separator;
  final CsvDialect dialect;

  /** Holds the lines that are not blank. If it is empty, no other member may be used. */
  final List<LineProfile> lines = new ArrayList<>();

  /** The header's place in {@link #lines}. */
  int index;

  /** If this is false, the line at {@link #index} is only the first as wide as the rows. */
  boolean hasHeader;

  /** How many of the expected columns the header has. */
  int matches;

  private final CsvReadBuffer buffer;
  private final CsvFields fields;
  private final int expectedCount;

  HeaderFinder(CsvReadBuffer buffer, char separator, int start, long line, ReadOptions options) {
    this.buffer = buffer;
    ExpectedColumns expected = options.expected();
    boolean headerless = options.layout().isHeaderless();
    this.expectedCount = expected.all().size();
    this.separator = separator;
    dialect = new CsvDialect(separator, options);
    fields = new CsvFields(dialect);
    CsvRecordSplitter records = new CsvRecordSplitter(buffer, dialect, null, start, line);
    records.skip(headerless ? options.layout().skipRows() : 0);
    boolean afterBlank = false;
    while (lines.size() < MOST_LINES && records.end < MOST_BYTES && records.next()) {
      boolean blank = records.isBlank();
      if (!blank) {
        lines.add(LineProfile.of(records, afterBlank));
      }
      afterBlank = blank;
    }
    if (!lines.isEmpty()) {
      List<Integer> table = linesOfUsualWidth();
      int firstFull = firstFullLine(table);
      index = preferTableAbove(preferHeaderAbove(firstFull));
      if (expectedCount > 0) {
        preferExpected(expected, table);
      }
      // A file that has its header after all is read by it, since its order may not be the
      // contract's.
      hasHeader = !headerless || (matches * 2 > header().filled() && index <= firstFull);
      if (!hasHeader) {
        index = table.isEmpty() ? 0 : table.get(0);
        matches = 0;
      }
    }
  }

  LineProfile header() {
    return lines.get(index);
  }

  List<LineProfile> rows() {
    return lines.subList(index + 1, lines.size());
  }

  /** Whether the header is told from the rows by more than its place. */
  boolean isCertain() {
    return (matches > 0 && !header().likeData()) || standsOverNumbers(index);
  }

  /** Where no header tells the separator, the contract's number of columns does. */
  boolean isAsWideAsExpected() {
    return !hasHeader && header().reach() <= expectedCount && header().width() >= expectedCount;
  }

  /** Whether messages may quote the header. A record, too, can stand over numbers. */
  boolean mayBeQuoted() {
    return isCertain() && matches >= Math.min(1, expectedCount);
  }

  /**
   * Whether the lines right above the header are rows and no titles, as in a file that was sorted
   * with its header. The less their numbers tell, the more lines it takes.
   */
  boolean hasRowsAbove() {
    if (index == 0) {
      return false;
    }
    BitSet numbers = numericFields(rows().isEmpty() ? lines.get(index - 1) : rows().get(0));
    int needed = numbers.get(0) ? 1 : numbers.isEmpty() ? MOST_WIDE_TITLES + 1 : 2;
    for (int at = index - 1; at >= index - needed; at--) {
      LineProfile line = at < 0 ? null : lines.get(at);
      if (line == null
          || lines.get(at + 1).afterBlank()
          || line.startsWithHash()
          || !line.fits(header())
          || line.filled() * 2 <= header().filled()
          || (!numbers.isEmpty() && !line.likeData())
          || !numericFields(line).equals(numbers)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the line that was taken for the header is plainly a record. */
  boolean startsWithRecord() {
    if (matches > 1 || (matches == 1 && (expectedCount == 1 || !header().likeData()))) {
      return false;
    }
    LineProfile top = header();
    List<TableLine> described = new ArrayList<>();
    for (LineProfile line : lines.subList(index, Math.min(lines.size(), index + COMPARED_ROWS))) {
      described.add(
          CsvSurroundings.describe(line.line(), split(line), line.afterBlank(), line.fits(top)));
    }
    return HeaderRows.startsWithRecord(described, top.width());
  }

  private BitSet numericFields(LineProfile line) {
    split(line);
    BitSet numbers = new BitSet();
    for (int field = 0; field < line.reach(); field++) {
      numbers.set(field, fields.isNumeric(field));
    }
    return numbers;
  }

  private List<Integer> linesOfUsualWidth() {
    Map<Integer, Integer> votes = new HashMap<>();
    for (LineProfile line : lines) {
      if (line.width() > 1 && !line.comment()) {
        votes.put(line.width(), votes.getOrDefault(line.width(), 0) + 1);
      }
    }
    int usual = 1;
    for (LineProfile line : lines) {
      if (votes.getOrDefault(line.width(), 0) > votes.getOrDefault(usual, 0)) {
        usual = line.width();
      }
    }
    int reach = 0;
    for (LineProfile line : lines) {
      reach = line.width() == usual ? Math.max(reach, line.reach()) : reach;
    }
    List<Integer> table = new ArrayList<>();
    for (int at = 0; at < lines.size(); at++) {
      if (lines.get(at).width() >= reach && lines.get(at).reach() <= usual) {
        table.add(at);
      }
    }
    return table;
  }

  /** Spreadsheets pad a title with separators, so a line must also be as full as most. */
  private int firstFullLine(List<Integer> table) {
    int[] filled = table.stream().mapToInt(at -> lines.get(at).filled()).sorted().toArray();
    for (int place = 0; place < table.size(); place++) {
      int at = table.get(place);
      LineProfile line = lines.get(at);
      boolean unnamedIndex = line.firstBlank() && line.filled() == line.width() - 1;
      boolean full = line.filled() >= filled[filled.length / 2] || unnamedIndex;
      if (full
          && !line.comment()
          && !(place + 1 < table.size() && isTitleOf(line, table.get(place + 1)))) {
        return at;
      }
    }
    return 0;
  }

  private boolean isTitleOf(LineProfile line, int next) {
    LineProfile below = lines.get(next);
    boolean sparse = !line.firstBlank() && line.filled() * 2 <= below.filled();
    boolean prose = line.spaced() && !below.spaced();
    return (line.startsWithHash() || sparse || prose) && standsOverNumbers(next);
  }

  /** A header of another width than its rows must not pass for a title. */
  private int preferHeaderAbove(int candidate) {
    if (standsOverNumbers(candidate)) {
      return candidate;
    }
    LineProfile full = lines.get(candidate);
    int choice = candidate;
    for (int at = candidate - 1; at >= 0; at--) {
      LineProfile line = lines.get(at);
      boolean needed = lines.get(choice).likeData();
      if (!needed && lines.get(at + 1).afterBlank()) {
        break;
      }
      boolean prose = line.startsWithHash() || (line.spaced() && !full.spaced());
      if (!line.likeData() && !line.comment() && (needed || (line.filled() > 1 && !prose))) {
        choice = at;
      }
    }
    return choice;
  }

  /** A narrower table with more rows, such as a legend, must not turn the one above into titles. */
  private int preferTableAbove(int candidate) {
    for (int at = 0; at + 2 < candidate; at++) {
      LineProfile line = lines.get(at);
      if (line.filled() > lines.get(candidate).filled()
          && !line.hasNumbers()
          && !line.startsWithHash()
          && !line.spaced()
          && lines.subList(at + 1, at + 3).stream()
              .allMatch(
                  row ->
                      !row.afterBlank()
                          && row.width() == line.width()
                          && row.filled() > lines.get(candidate).filled())) {
        return at;
      }
    }
    return candidate;
  }

  private boolean standsOverNumbers(int at) {
    List<LineProfile> rows =
        lines.subList(at + 1, Math.min(lines.size(), at + 1 + CONFIRMING_ROWS));
    return !lines.get(at).hasNumbers()
        && !rows.isEmpty()
        && rows.stream().allMatch(LineProfile::hasNumbers);
  }

  private void preferExpected(ExpectedColumns expected, List<Integer> table) {
    int byWidth = index;
    matches = countMatches(header(), expected);
    for (int at = 0; at < lines.size() && (matches < expectedCount || at < index); at++) {
      int fewest = isHeaderByOneName(at, byWidth, table.indexOf(at)) ? 1 : 2;
      // A wrong separator makes each line one long name, which is slow to look up.
      boolean mayMatch = at != byWidth && lines.get(at).reach() >= fewest;
      int count = mayMatch ? countMatches(lines.get(at), expected) : 0;
      boolean better = count > matches || (count == matches && count > 1 && at < index);
      if (better && count >= fewest) {
        index = at;
        matches = count;
      }
    }
  }

  /** One name may as well be a value in a row, or a word in a title. */
  private boolean isHeaderByOneName(int at, int byWidth, int placeInTable) {
    LineProfile line = lines.get(at);
    if (line.likeData() || placeInTable > MOST_WIDE_TITLES) {
      return false;
    }
    if (at < byWidth) {
      return !standsOverNumbers(byWidth) && (line.filled() > 1 || at + 1 == byWidth);
    }
    return placeInTable >= 0 && (line.afterBlank() || line.width() == 1 || standsOverNumbers(at));
  }

  private int countMatches(LineProfile line, ExpectedColumns expected) {
    split(line);
    Set<String> found = new HashSet<>();
    for (int field = 0; field < Math.min(line.reach(), CsvFile.MAX_COLUMNS); field++) {
      if (!fields.isBlank(field)) {
        expected.find(fields.trimmed(field)).ifPresent(column -> found.add(column.name()));
      }
    }
    return found.size();
  }

  /** Returns the line's fields, which are valid until the next call. */
  CsvFields split(LineProfile line) {
    if (line.multiline()) {
      fields.splitRecord(buffer.bytes, line.start(), line.end());
    } else {
      fields.splitLine(buffer.bytes, line.start(), line.end());
    }
    return fields;
  }
}
