package dev.weir.pipeline.readmit;

import dev.weir.core.Lists;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.RecordPlace;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.Quarantine;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.readmit.sheet.SavedSheet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Finds the record that each row of a corrected file names. */
record RowMatcher(
    LakeView view,
    DeliveryReader reader,
    Contract contract,
    SheetHeader header,
    RowProblems problems) {
  /**
   * A row with its record.
   *
   * @param current the record with the corrections that it has had so far
   * @param delivered the record without them
   */
  record Match(
      SavedSheet.Line row,
      DeliverySheet sheet,
      SheetRecord current,
      DeliverySheet original,
      SheetRecord delivered) {}

  List<Match> match(SavedSheet saved) {
    Map<Long, Map<SavedSheet.Line, RecordPlace>> byDelivery = new TreeMap<>();
    for (SavedSheet.Line row : saved.rows()) {
      Optional<RecordPlace> place = header.place(row, contract.origin().deliversMessages());
      if (row.cells().stream().skip(saved.header().size()).anyMatch(cell -> !cell.isBlank())) {
        problems.add(
            row, " has more cells than the header. Put a value with a separator in quotes");
      } else if (place.isEmpty()) {
        problems.add(
            row,
            " does not say which record it corrects. New rows come in a delivery, so remove it");
      } else {
        byDelivery
            .computeIfAbsent(place.get().delivery(), unused -> new LinkedHashMap<>())
            .put(row, place.get());
      }
    }
    Quarantine quarantine = new DraftTable(view, contract).quarantine();
    List<Match> matches = new ArrayList<>();
    byDelivery.forEach(
        (number, rows) ->
            published(number, rows.keySet())
                .ifPresent(delivery -> matches.addAll(match(quarantine, delivery, rows))));
    return matches;
  }

  private Optional<Delivery> published(long number, Set<SavedSheet.Line> rows) {
    Optional<Delivery> found = view.lake().deliveries().find(number);
    String problem =
        found.isEmpty()
            ? "which this lake does not have. " + again()
            : !found.get().table().equals(contract.table())
                ? "which belongs to the table " + found.get().table()
                : found.get().state().isOpen()
                    ? "which is "
                        + found.get().state()
                        + ", so none of its records is in quarantine. See what clears it: weir"
                        + " status"
                    : "which is "
                        + found.get().state()
                        + ", so the file is out of date. "
                        + again();
    if (found
        .filter(
            its -> its.table().equals(contract.table()) && its.state() == DeliveryState.PUBLISHED)
        .isEmpty()) {
      problems.add(rows.iterator().next(), " names delivery " + number + ", " + problem);
      return Optional.empty();
    }
    return found;
  }

  String again() {
    return "Start again from: weir rows " + contract.table() + " --format csv";
  }

  private List<Match> match(
      Quarantine quarantine, Delivery delivery, Map<SavedSheet.Line, RecordPlace> rows) {
    RecordEdits edits = reader.edits(delivery);
    DeliverySheet sheet = new DeliverySheet(view, reader, quarantine, delivery, edits);
    DeliverySheet original =
        edits.isEmpty()
            ? sheet
            : new DeliverySheet(view, reader, quarantine, delivery, RecordEdits.NONE);
    List<SheetRecord> records = sheet.at(rows.values());
    Map<Long, SheetRecord> delivered = new HashMap<>();
    (edits.isEmpty() ? records : original.at(rows.values()))
        .forEach(record -> delivered.put(record.position(), record));
    Map<RecordPlace, List<SheetRecord>> byPlace =
        Lists.groupBy(records, record -> inAnyFile(record.place()));
    Map<Long, List<SheetRecord>> byId =
        Lists.groupBy(records, record -> Long.parseLong(record.id()) / DeliverySheet.STAMPS);
    List<Match> matches = new ArrayList<>();
    rows.forEach(
        (row, place) -> {
          Optional<Long> id = header.number(row, QuarantineSheet.RECORD);
          List<SheetRecord> named =
              id.isPresent()
                  ? Lists.filter(
                      byId.getOrDefault(id.get() / DeliverySheet.STAMPS, List.of()),
                      record -> inAnyFile(record.place()).equals(inAnyFile(place)))
                  : Lists.filter(
                      byPlace.getOrDefault(inAnyFile(place), List.of()),
                      record ->
                          place.file() == null
                              || record.place().file() == null
                              || place.file().equals(record.place().file()));
          List<SheetRecord> likely = named.size() > 1 ? mostAlike(row, named) : named;
          if (likely.size() == 1) {
            SheetRecord record = likely.get(0);
            matches.add(
                new Match(
                    row,
                    sheet,
                    record,
                    original,
                    delivered.getOrDefault(record.position(), record)));
          } else {
            String found =
                likely.isEmpty()
                    ? ", where this lake has no such record. "
                    : ", where several records are. ";
            problems.add(row, " names " + place + found + again());
          }
        });
    return matches;
  }

  /**
   * The rows of one check have no ids. Among the records of a line, a row names the one that has
   * more of its cells than any other, if that is at least half of them.
   */
  private List<SheetRecord> mostAlike(SavedSheet.Line row, List<SheetRecord> records) {
    List<SheetRecord> quarantined = Lists.filter(records, SheetRecord::isQuarantined);
    if (header.columns().isEmpty()) {
      return quarantined.isEmpty() ? records : quarantined;
    }
    TreeMap<Long, List<SheetRecord>> byScore =
        new TreeMap<>(
            Lists.groupBy(
                records,
                record ->
                    header.columns().entrySet().stream()
                        .filter(cell -> cell.getValue() < row.cells().size())
                        .filter(
                            cell ->
                                row.cells()
                                    .get(cell.getValue())
                                    .equals(SheetRecord.text(record.values().get(cell.getKey()))))
                        .count()));
    return byScore.lastKey() * 2 >= header.columns().size()
        ? byScore.lastEntry().getValue()
        : records;
  }

  private static RecordPlace inAnyFile(RecordPlace place) {
    return new RecordPlace(place.delivery(), null, place.line(), place.partition(), place.offset());
  }
}
