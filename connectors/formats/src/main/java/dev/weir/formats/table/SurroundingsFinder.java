package dev.weir.formats.table;

import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.TableLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Finds the lines under a header that are not rows, by how they differ from those that are. It
 * takes the lines in order, and holds only those that are still in doubt.
 */
public final class SurroundingsFinder {
  /** So many lines at the top show what rows look like, before any line is judged. */
  public static final int TOP_LINES = 64;

  private static final int MOST_PENDING = 200;
  private static final int MOST_DOUBTED = 1_000;

  private record Pending(TableLine line, boolean isSetOff, boolean isTotal) {}

  private final int width;
  private final int named;
  private final TableLayout layout;
  private final HeaderRows headerRows;
  private final RowProfile rows;
  private final Surroundings found = new Surroundings();
  private final List<TableLine> top = new ArrayList<>();

  /** These stand below the latest row, and may be the table's footer. */
  private final List<Pending> pending = new ArrayList<>();

  /** These stand between rows, and are notes unless some later row looks like them. */
  private final List<TableLine> doubted = new ArrayList<>();

  private TotalsFinder totals;
  private int furtherHeaders = -1;
  private long otherTable;
  private boolean afterTotal;
  private boolean afterNote;
  private boolean isSample;
  private boolean mayOpenWithTotal;
  private boolean mayEndInTotal;

  /** The names are the header's, and empty for fields that have none. */
  public SurroundingsFinder(List<String> names, ReadOptions options) {
    width = names.size();
    named = width - Collections.frequency(names, "");
    layout = options.layout();
    headerRows = new HeaderRows(names, options.expected());
    rows = new RowProfile(width);
    totals = new TotalsFinder(width, rows);
  }

  public void add(TableLine line) {
    if (furtherHeaders >= 0) {
      judge(line);
    } else if (top.add(line) && top.size() == TOP_LINES) {
      judgeTop();
    }
  }

  /** Takes note that the header has come again, so that its table goes on. */
  public void addHeader() {
    judgeTop();
    otherTable = 0;
  }

  /** Takes note that lines are left out here, so that the result is only a suspicion. */
  public void addGap() {
    judgeTop();
    releasePending();
    mayOpenWithTotal |= !isSample && !layout.totalsAreData() && totals.mayOpenWithTotal();
    isSample = true;
    totals = new TotalsFinder(width, rows);
  }

  private void judgeTop() {
    if (furtherHeaders < 0) {
      furtherHeaders = layout.notesAreData() ? 0 : headerRows.count(top);
      for (TableLine line : top.subList(furtherHeaders, top.size())) {
        judge(line);
      }
    }
  }

  private void judge(TableLine line) {
    RowProfile.Comparison shape = rows.compare(line);
    boolean isSetOff = isAfterBreak(line) || afterTotal;
    boolean isBelowBreak =
        line.afterBlank || (!pending.isEmpty() && pending.get(0).line().afterBlank);
    if (otherTable == 0 && isBelowBreak && startsTable(line, shape)) {
      otherTable = line.number;
    }
    if (otherTable > 0) {
      found.putTable(otherTable, line.number);
      return;
    }
    boolean mayBeTotal = line.fits && !layout.totalsAreData();
    TotalsFinder.Verdict verdict =
        mayBeTotal ? totals.judge(line, shape, isSetOff) : TotalsFinder.Verdict.ROW;
    boolean isTotal = verdict == TotalsFinder.Verdict.CLOSING;
    if (verdict == TotalsFinder.Verdict.TOTAL) {
      found.put(line.number, Surroundings.Kind.TOTAL);
      afterTotal = true;
      return;
    }
    boolean mayAddUp = isSample && mayBeTotal && totals.mayAddUpMore(line, shape);
    boolean isNote = endsTable(line, shape, isSetOff);
    boolean goesOn =
        afterTotal
            ? shape.gaps() > 0 && !shape.leadIsLike()
            : afterNote && shape.like() == 0 && shape.gaps() + shape.unlike() > 0;
    if (isTotal || isNote || goesOn || !line.fits || isLone(line) || mayBeDetail(line, shape)) {
      if (pending.size() == MOST_PENDING) {
        releasePending();
      }
      pending.add(new Pending(line, isSetOff, isTotal));
      afterNote |= isNote;
      afterTotal |= isTotal;
    } else {
      releasePending();
      addRow(line);
      mayEndInTotal = false;
    }
    mayEndInTotal |= mayAddUp;
  }

  /**
   * Whether a line below the table's only break is cut short, as "Rows,4" and "Made by,Ann" are.
   */
  private boolean mayBeDetail(TableLine line, RowProfile.Comparison shape) {
    boolean isBelowBreak =
        isAfterBreak(line) || pending.stream().anyMatch(held -> isAfterBreak(held.line()));
    return isBelowBreak
        && !layout.notesAreData()
        && line.filled == 2
        && line.lead <= rows.first
        && !line.cell(line.lead + 1).isBlank()
        && shape.gaps() > 0
        && !shape.leadIsLike();
  }

  private void addRow(TableLine line) {
    rows.add(line);
    totals.addRow(line);
  }

  private boolean isAfterBreak(TableLine line) {
    return line.afterBlank && rows.rows > 1 && !rows.hasGroups;
  }

  private boolean isLone(TableLine line) {
    return line.filled == 1 && named > 1;
  }

  /** Whether a line has names where the rows have figures. */
  private boolean startsTable(TableLine line, RowProfile.Comparison shape) {
    return !layout.notesAreData()
        && line.filled > 1
        && rows.rows > 1
        && shape.like() == 0
        && shape.textForFigures() > 0
        && (shape.unlike() > 1 || line.filled == 2 || !rows.hasGroups)
        && !line.hasTotalsLabel
        && line.cell(line.lead).form() != ValueOutline.Form.REMARK;
  }

  /** A row has followed the pending lines, so they are no footer. */
  private void releasePending() {
    for (Pending held : pending) {
      TableLine line = held.line();
      if (line.fits && (rows.rows == 0 ? isLone(line) : standsBetweenRows(line))) {
        doubted.add(line);
      } else if (line.fits) {
        addRow(line);
      }
    }
    pending.clear();
    afterTotal = false;
    afterNote = false;
    if (doubted.size() >= MOST_DOUBTED) {
      settleDoubted();
    }
  }

  private void settleDoubted() {
    for (TableLine line : doubted) {
      if (!standsBetweenRows(line)) {
        addRow(line);
      }
    }
    for (TableLine line : doubted) {
      if (standsBetweenRows(line)) {
        found.put(line.number, Surroundings.Kind.NOTE);
      }
    }
    doubted.clear();
  }

  /** Whether a line between rows is a comment or a heading: one value, which no row would have. */
  private boolean standsBetweenRows(TableLine line) {
    RowProfile.Comparison shape = rows.compare(line);
    if (layout.notesAreData() || !isLone(line) || line.lead > rows.first || shape.leadIsLike()) {
      return false;
    }
    return isRemark(line, shape)
        || (shape.gaps() > 0 && (shape.textForFigures() > 0 || (named > 2 && isAfterBreak(line))));
  }

  private static boolean isRemark(TableLine line, RowProfile.Comparison shape) {
    return shape.leadIsUnlike() && line.cell(line.lead).form() == ValueOutline.Form.REMARK;
  }

  /** Whether a line is a note, provided that no row follows it. */
  private boolean endsTable(TableLine line, RowProfile.Comparison shape, boolean isSetOff) {
    if (layout.notesAreData() || shape.leadIsLike()) {
      return false;
    }
    boolean isLone = isLone(line);
    if (isRemark(line, shape)) {
      boolean hasMore = isSetOff || shape.textForFigures() > 0;
      return isLone
          || (shape.like() == 0 ? hasMore || shape.gaps() > 0 : isSetOff && shape.gaps() > 0);
    }
    if (shape.gaps() == 0) {
      return isSetOff
          && shape.like() == 0
          && shape.textForFigures() > 0
          && line.cell(line.lead).words() > 1;
    }
    boolean leadIsMisplaced = shape.leadIsUnlike() && rows.isOfFigures(rows.first);
    return (isLone && isSetOff)
        || (line.lead <= rows.first
            && shape.unlike() * 2 >= line.filled
            && (shape.like() == 0 || leadIsMisplaced));
  }

  /** Whether a note below a blank line cannot be a record, not even one that is cut short. */
  private boolean isFootnote(TableLine line, RowProfile.Comparison shape) {
    boolean isProse = shape.leadIsUnlike() && line.cell(line.lead).words() > 1;
    return !layout.notesAreData()
        && shape.like() == 0
        && (isLone(line) || !line.fits)
        && (isRemark(line, shape) || (isProse && (!line.fits || shape.textForFigures() > 0)));
  }

  /** Returns what was found, once all lines have been added. */
  public Surroundings finish() {
    judgeTop();
    settleDoubted();
    List<TableLine> closing = new ArrayList<>();
    boolean hasEnded = false;
    boolean isBelowBlank = false;
    // One such line may be a row that lacks values, unless it has none of the rows' figures.
    long details =
        pending.stream()
            .filter(held -> mayBeDetail(held.line(), rows.compare(held.line())))
            .count();
    for (Pending held : pending) {
      TableLine line = held.line();
      RowProfile.Comparison shape = rows.compare(line);
      isBelowBlank |= line.afterBlank;
      if (held.isTotal()) {
        found.put(line.number, Surroundings.Kind.TOTAL);
        closing.add(line);
        hasEnded = true;
      } else if (isBelowBlank && isFootnote(line, shape)) {
        found.put(line.number, Surroundings.Kind.FOOTNOTE);
        hasEnded = true;
      } else if (!line.fits) {
        hasEnded |= isBelowBlank;
      } else if (!layout.notesAreData()
          && (hasEnded
              || (held.isSetOff() && afterTotal && shape.gaps() > 0)
              || (isBelowBlank
                  && mayBeDetail(line, shape)
                  && (details > 1 || (shape.like() == 0 && rows.hasFigures())))
              || endsTable(line, shape, held.isSetOff()))) {
        found.put(line.number, Surroundings.Kind.NOTE);
        hasEnded = true;
      } else {
        addRow(line);
      }
    }
    if (!layout.totalsAreData()) {

      for (long line : totals.finish(closing)) {
        found.put(line, Surroundings.Kind.TOTAL);
      }
    }
    if (furtherHeaders > 0 && headerRows.describesColumns(top.get(furtherHeaders - 1), rows)) {
      TableLine last = top.get(furtherHeaders - 1);
      found.areHeaderRowsDoubtful = last.lead <= rows.first && rows.compare(last).unlike() < 2;
      for (TableLine line : top.subList(0, furtherHeaders)) {
        found.put(line.number, Surroundings.Kind.HEADER_ROW);
      }
    }
    return found;
  }

  /** Tells whether a sample shows any sign that not all of its file's lines are rows. */
  public boolean isSuspicious() {
    return !finish().isEmpty() || mayOpenWithTotal || mayEndInTotal;
  }
}
