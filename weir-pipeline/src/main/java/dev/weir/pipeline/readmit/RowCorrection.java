package dev.weir.pipeline.readmit;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.sql.Type;
import dev.weir.core.text.SpreadsheetText;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.readmit.sheet.CellVerdict;
import dev.weir.pipeline.readmit.sheet.SheetComparison;
import dev.weir.pipeline.readmit.sheet.ShownCell;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Works out which cells of its record one row of a corrected file changes. */
final class RowCorrection {
  private final LakeView view;
  private final Contract contract;
  private final SheetHeader header;
  private final SheetComparison comparison;
  private final RowMatcher.Match match;
  private final Map<String, CellVerdict.Edited> edits = new LinkedHashMap<>();
  private final List<String> problems = new ArrayList<>();
  private final Set<String> damaged = new LinkedHashSet<>();
  private final Set<String> unread = new LinkedHashSet<>();

  RowCorrection(
      LakeView view,
      Contract contract,
      SheetHeader header,
      SheetComparison comparison,
      RowMatcher.Match match) {
    this.view = view;
    this.contract = contract;
    this.header = header;
    this.comparison = comparison;
    this.match = match;
    header.cell(match.row(), QuarantineSheet.RAW).ifPresent(this::compareText);
    header.columns().forEach(this::compare);
  }

  /** Returns by column the new values. */
  Map<String, CellVerdict.Edited> edits() {
    return edits;
  }

  /** Returns a phrase for each cell that cannot be taken. */
  List<String> problems() {
    return problems;
  }

  /** Returns the columns that keep their value although a spreadsheet has changed their text. */
  Set<String> damaged() {
    return damaged;
  }

  /** Returns the columns that were edited although they are computed from others. */
  Set<String> unread() {
    return unread;
  }

  private void compareText(String saved) {
    String raw = match.current().raw();
    if (raw == null
        || isKept(new ShownCell(QuarantineSheet.RAW, raw, Type.TEXT, true, false, false), saved)) {
      return;
    }
    try {
      RawTextEdit edit =
          new RawTextEdit(view, contract, () -> match.original().layoutOf(match.current()));
      edits.putAll(
          edit.cells(
              match.current(), SpreadsheetText.unescape(saved), match.delivered().isMalformed()));
    } catch (WeirException e) {
      if (e.exitCode() != ExitCode.INVALID) {
        throw e;
      }
      problems.add(", column raw, " + e.getMessage());
    }
  }

  private boolean isKept(ShownCell shown, String saved) {
    return comparison.judge(shown, saved) instanceof CellVerdict.Kept;
  }

  private void compare(String column, int index) {
    SheetRecord record = match.current();
    ShownCell current = match.sheet().cell(record, column, record.values().get(column));
    if (index >= match.row().cells().size()) {
      // Excel leaves out the empty cells at the end of some rows.
      if (!current.text().isEmpty()) {
        problems.add(" ends before its column " + column + ". Give it a cell for each column");
      }
      return;
    }
    String saved = match.row().cells().get(index);
    boolean showsResults = !header.own().containsKey(QuarantineSheet.RECORD);
    if (record.computed().containsKey(column)
        && (showsResults || QuarantineSheet.isDerived(contract, column))) {
      if (isKept(match.sheet().cell(record, column, record.computed().get(column)), saved)
          || isKept(
              match
                  .original()
                  .cell(match.delivered(), column, match.delivered().computed().get(column)),
              saved)) {
        return;
      }
      ColumnSpec spec = contract.column(column).orElseThrow();
      if (spec.isDerived()) {
        unread.add(column);
        return;
      }
      if (!spec.computesFromText() || !Type.TEXT.equals(spec.type())) {
        problems.add(
            ", column "
                + column
                + ", shows the result of its 'compute'. Correct the delivered value, in the file of"
                + " weir rows "
                + contract.table());
        return;
      }
    }
    compare(
        current,
        match.original().cell(match.delivered(), column, match.delivered().values().get(column)),
        saved);
  }

  /** A file that was written before an earlier correction shows the delivered value. */
  private void compare(ShownCell current, ShownCell delivered, String saved) {
    String column = current.column();
    CellVerdict verdict = comparison.judge(current, saved);
    boolean isRestored =
        !delivered.text().equals(current.text())
            && !comparison.isSame(current, saved)
            && (comparison.isSame(delivered, saved)
                || (!(verdict instanceof CellVerdict.Kept) && isKept(delivered, saved)));
    if (isRestored) {
      edits.putIfAbsent(column, new CellVerdict.Edited(null, RecordEdits.Reading.RESTORED));
    } else if (verdict instanceof CellVerdict.Edited && mayBeOutdated(column)) {
      problems.add(
          ", column "
              + column
              + ", may show an old value, because the contract has changed how values are read"
              + " since the file was written. Start again from: weir rows "
              + contract.table()
              + " --format csv");
    } else if (verdict instanceof CellVerdict.Edited edited) {
      edits.put(column, edited);
    } else if (verdict instanceof CellVerdict.Unclear unclear) {
      problems.add(", column " + column + ", " + unclear.phrase());
    } else if (((CellVerdict.Kept) verdict).damaged()) {
      damaged.add(column);
    }
  }

  private boolean mayBeOutdated(String column) {
    return header
        .number(match.row(), QuarantineSheet.RECORD)
        .filter(id -> match.sheet().mayHaveShownOther(id, match.current(), column))
        .isPresent();
  }
}
