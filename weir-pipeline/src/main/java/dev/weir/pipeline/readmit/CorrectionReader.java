package dev.weir.pipeline.readmit;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.result.ReadmitResult;
import dev.weir.core.result.Sample;
import dev.weir.pipeline.plan.Readmission;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.readmit.sheet.SavedSheet;
import dev.weir.pipeline.readmit.sheet.SheetComparison;
import dev.weir.pipeline.readmit.sheet.ShownCell;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compares a corrected file with the records that it names. */
final class CorrectionReader {
  private final LakeView view;
  private final DeliveryReader reader;
  private final Contract contract;
  private final SavedSheet saved;
  private final SheetHeader header;
  private final RowProblems problems;
  private final RowMatcher matcher;
  private final Map<Long, Map<Long, Named>> named = new TreeMap<>();
  private final Map<Long, Map<Long, Map<String, RecordEdits.Cell>>> earlier = new HashMap<>();
  private final Set<String> damagedColumns = new LinkedHashSet<>();
  private final Set<String> unread = new LinkedHashSet<>();
  private long damagedCells;
  private long settled;

  /** A quarantined record that the file names, with its new cells. */
  private record Named(RowMatcher.Match match, List<RecordEdits.Cell> cells) {}

  CorrectionReader(
      LakeView view, DeliveryReader reader, Contract contract, SavedSheet saved, String file) {
    this.view = view;
    this.reader = reader;
    this.contract = contract;
    this.saved = saved;
    this.header =
        SheetHeader.of(
            saved.header(), contract, QuarantineSheet.columns(view, contract).names(), file);
    this.problems = new RowProblems(file);
    this.matcher = new RowMatcher(view, reader, contract, header, problems);
  }

  Corrections read(boolean isRepeated) {
    List<RowMatcher.Match> matches = matcher.match(saved);
    SheetComparison comparison =
        new SheetComparison(
            saved, ids(), pairs(matches), Year.now(view.clock().withZone(ZoneOffset.UTC)));
    for (RowMatcher.Match match : matches) {
      if (isRepeated) {
        add(match, List.of());
      } else {
        add(match, new RowCorrection(view, contract, header, comparison, match));
      }
    }
    problems.requireNone();
    List<Readmission.Part> parts = new ArrayList<>();
    List<ReadmitResult.Change> changes = new ArrayList<>();
    named.forEach(
        (delivery, records) -> {
          List<RecordEdits.Cell> cells =
              records.values().stream().flatMap(each -> each.cells().stream()).toList();
          parts.add(
              new Readmission.Part(
                  delivery, List.copyOf(records.keySet()), new RecordEdits(cells)));
          records
              .values()
              .forEach(
                  each -> each.cells().forEach(cell -> changes.add(change(each.match(), cell))));
        });
    return new Corrections(Corrections.inOrder(view, parts), changes, notices());
  }

  private SheetComparison.Ids ids() {
    List<String> ids =
        saved.rows().stream()
            .flatMap(row -> header.cell(row, QuarantineSheet.RECORD).stream())
            .toList();
    return ids.isEmpty()
        ? SheetComparison.Ids.ABSENT
        : ids.stream().allMatch(id -> id.startsWith("0"))
            ? SheetComparison.Ids.INTACT
            : SheetComparison.Ids.STRIPPED;
  }

  private List<SheetComparison.Pair> pairs(List<RowMatcher.Match> matches) {
    List<SheetComparison.Pair> pairs = new ArrayList<>();
    for (RowMatcher.Match match : matches) {
      List<String> cells = match.row().cells();
      header
          .columns()
          .forEach(
              (column, index) -> {
                if (index < cells.size() && !match.current().computed().containsKey(column)) {
                  ShownCell shown =
                      match
                          .sheet()
                          .cell(match.current(), column, match.current().values().get(column));
                  pairs.add(new SheetComparison.Pair(shown, cells.get(index)));
                }
              });
    }
    return pairs;
  }

  private void add(RowMatcher.Match match, RowCorrection correction) {
    SheetRecord record = match.current();
    Map<String, RecordEdits.Cell> before =
        earlier
            .computeIfAbsent(
                record.place().delivery(),
                id -> reader.edits(view.lake().deliveries().byId(id)).latest(name -> name))
            .getOrDefault(record.position(), Map.of());
    List<RecordEdits.Cell> cells = new ArrayList<>();
    correction
        .edits()
        .forEach(
            (column, edit) ->
                cells.add(
                    new RecordEdits.Cell(record.position(), column, edit.text(), edit.reading())));
    cells.removeAll(before.values());
    if (!record.isQuarantined()
        && (!cells.isEmpty() || (header.columns().isEmpty() && before.isEmpty()))) {
      problems.add(
          match.row(),
          " corrects "
              + record.place()
              + ", which is not in quarantine. Remove the row. "
              + matcher.again());
      return;
    }
    correction.problems().forEach(phrase -> problems.add(match.row(), phrase));
    damagedCells += correction.damaged().size();
    damagedColumns.addAll(correction.damaged());
    unread.addAll(correction.unread());
    add(match, cells);
  }

  private void add(RowMatcher.Match match, List<RecordEdits.Cell> cells) {
    SheetRecord record = match.current();
    if (!record.isQuarantined()) {
      settled++;
      return;
    }
    Named twin =
        named
            .computeIfAbsent(record.place().delivery(), unused -> new TreeMap<>())
            .putIfAbsent(record.position(), new Named(match, cells));
    if (twin != null && !twin.cells().equals(cells)) {
      problems.add(
          match.row(),
          " names the same record as row "
              + twin.match().row().number()
              + ", with other values. Remove one");
    }
  }

  private static ReadmitResult.Change change(RowMatcher.Match match, RecordEdits.Cell cell) {
    String column = cell.column();
    boolean isHidden =
        match.sheet().hides(match.current(), column)
            || match.original().hides(match.delivered(), column);
    Function<@Nullable Object, @Nullable String> show =
        value -> value == null ? null : isHidden ? Sample.HIDDEN : SheetRecord.text(value);
    boolean isRestored = cell.reading() == RecordEdits.Reading.RESTORED;
    return new ReadmitResult.Change(
        match.current().place(),
        column,
        show.apply(match.current().values().get(column)),
        show.apply(isRestored ? match.delivered().values().get(column) : cell.text()));
  }

  private List<String> notices() {
    List<String> notices = new ArrayList<>();
    if (damagedCells > 0) {
      notices.add(
          "A spreadsheet seems to have changed the text of "
              + Plural.of(damagedCells, "cell")
              + " in "
              + Names.list(damagedColumns)
              + ". Their values stay as they were.");
    }
    if (settled > 0) {
      notices.add(
          "Passed over " + Plural.of(settled, "row") + " that the table has loaded already.");
    }
    if (!unread.isEmpty()) {
      notices.add(
          "The cells of "
              + Names.list(unread)
              + " were not read, because 'compute' gives their values.");
    }
    if (!header.ignored().isEmpty()) {
      notices.add(
          "Ignored what is no column of "
              + contract.table()
              + ": "
              + Names.list(header.ignored())
              + ".");
    }
    return notices;
  }
}
