package dev.weir.pipeline.erase;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.input.Records;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.lake.FolderListing;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.CountCorrection;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;

/** Finds the erased records of one table in its raw copies. */
final class RecordErasure {

  private final LakeView view;
  private final RowSelection selection;
  private final ErasedValues values;
  private final String table;
  private final Map<Delivery, long[]> positions = new LinkedHashMap<>();
  private final Map<Long, CountCorrection.Erased> counts = new TreeMap<>();

  /** This has for each file the deliveries that have its counts and its quarantined records. */
  private final Map<Long, List<Long>> loaders;

  private final List<String> suspects = new ArrayList<>();
  private long malformed;

  /** The {@code columns} are those that a record must have for the condition to find it. */
  RecordErasure(LakeView view, RowSelection selection, ErasedValues values, List<String> columns) {
    this.view = view;
    this.selection = selection;
    this.values = values;
    this.table = selection.versions().contract().table();
    this.loaders = loaders(view.lake(), table);
    Map<Long, LongStream.Builder> typed = new HashMap<>();
    view.engine()
        .query(
            selection
                .erased()
                .where(RowVersions.DELIVERY.gt(Sql.literal(0)))
                .select(RowVersions.DELIVERY.as("delivery"), Position.ITEM),
            row ->
                typed
                    .computeIfAbsent(row.count("delivery"), id -> LongStream.builder())
                    .add(row.count(Position.COLUMN)));
    Map<Long, CountCorrection.Erased> kinds = countKinds();
    selection
        .versions()
        .batches()
        .forEach(
            (delivery, batch) -> {
              long[] found =
                  typed
                      .getOrDefault(delivery.id(), LongStream.builder())
                      .build()
                      .sorted()
                      .distinct()
                      .toArray();
              long[] all =
                  LongStream.concat(Arrays.stream(found), byText(delivery, batch, columns, found))
                      .sorted()
                      .toArray();
              if (all.length > 0) {
                positions.put(delivery, all);
                CountCorrection.Erased own =
                    kinds
                        .getOrDefault(delivery.id(), CountCorrection.Erased.NONE)
                        .plus(new CountCorrection.Erased(all.length, 0, 0));
                loadersOf(delivery)
                    .forEach(loader -> counts.merge(loader, own, CountCorrection.Erased::plus));
              }
            });
  }

  private static Map<Long, List<Long>> loaders(Lake lake, String table) {
    Map<Long, List<Long>> loaders = new CountCorrection(lake.database()).loaders();
    for (Delivery folder : lake.deliveries().all()) {
      if (folder.table().equals(table) && folder.isFolder() && !folder.isAbsent()) {
        for (Delivery file : FolderListing.filesOf(lake, folder)) {
          List<Long> own = loaders.computeIfAbsent(file.id(), id -> new ArrayList<>());
          own.add(folder.id());
          own.addAll(loaders.getOrDefault(folder.id(), List.of()));
        }
      }
    }
    return loaders;
  }

  Set<Long> loadersOf(Delivery file) {
    return new TreeSet<>(
        Sql.concat(List.of(file.id()), loaders.getOrDefault(file.id(), List.of())));
  }

  /** Counts for each file the erased deletes, and the erased records that repeat a key. */
  private Map<Long, CountCorrection.Erased> countKinds() {
    List<String> key = selection.versions().contract().load().key();
    Map<Long, CountCorrection.Erased> kinds = new HashMap<>();
    if (selection.versions().contract().load().mode() == Load.Mode.MERGE
        && selection.versions().key().equals(key)) {
      Relation byKey =
          selection
              .erased()
              .select(
                  RowVersions.DELIVERY.as("delivery"),
                  Sql.aggregate(Agg.COUNT_DISTINCT, Position.VALUE).as("records"),
                  Sql.countIf(RowVersions.Kind.DELETE.isOfRow()).as("deletes"))
              .groupBy(Sql.concat(List.of(RowVersions.DELIVERY), Sql.columns(key)));
      view.engine()
          .query(
              byKey,
              row ->
                  kinds.merge(
                      row.count("delivery"),
                      new CountCorrection.Erased(
                          0, Math.min(1, row.count("deletes")), row.count("records") - 1),
                      CountCorrection.Erased::plus));
    }
    return kinds;
  }

  /** Finds, among the records whose values are not all known, those with an identifying text. */
  private LongStream byText(Delivery delivery, Batch batch, List<String> columns, long[] found) {
    Records records = batch.records();
    boolean isMisread =
        !batch.data().schema().names().containsAll(Sql.concat(columns, selection.versions().key()))
            || batch.findings().stream()
                .anyMatch(each -> each.status().blocks() && !each.isOfTest(FailedRows.RECORDS));
    Relation doubted = isMisread ? records.rows() : batch.rejects();
    List<String> both = List.of(Position.COLUMN, Records.RAW);
    Relation texts =
        Sql.union(
            records.malformedCount() == 0 ? Position.NONE : records.malformed().columns(both),
            doubted.isKnownEmpty()
                ? doubted
                : records.rawText().of(doubted.select(Position.ITEM)).columns(both));
    LongStream.Builder more = LongStream.builder();
    if (!texts.isKnownEmpty()) {
      view.engine()
          .query(
              texts,
              row -> {
                long position = row.count(Position.COLUMN);
                String text = String.valueOf(row.get(Records.RAW));
                if (Arrays.binarySearch(found, position) >= 0) {
                  return;
                }
                if (values.identifying().isIn(text)) {
                  more.add(position);
                } else {
                  malformed++;
                  if (values.distinctive().isIn(text) && suspects.size() < 10) {
                    suspects.add(
                        "line " + Position.line(position) + " of delivery " + delivery.id());
                  }
                }
              });
    }
    return more.build();
  }

  String table() {
    return table;
  }

  Map<Delivery, Batch> batches() {
    return selection.versions().batches();
  }

  /** Returns the counts of the erased records, by each delivery that has counted them. */
  Map<Long, CountCorrection.Erased> counts() {
    return counts;
  }

  Map<Delivery, long[]> positions() {
    return positions;
  }

  /**
   * Returns the lines of the erased records, by each delivery under which a result may show them.
   */
  Map<Long, Set<Long>> lines() {
    Map<Long, Set<Long>> lines = new HashMap<>();
    positions.forEach(
        (file, own) -> {
          for (long loader : loadersOf(file)) {
            Arrays.stream(own)
                .map(Position::line)
                .forEach(lines.computeIfAbsent(loader, id -> new HashSet<>())::add);
          }
        });
    return lines;
  }

  /** Says in sentences which records could not be searched in full. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (malformed > 0) {
      notes.add(
          "%s has %s that %s malformed or invalid, so the condition cannot tell whose %s."
                  .formatted(
                      table,
                      Plural.of(malformed, "record"),
                      malformed == 1 ? "is" : "are",
                      malformed == 1 ? "it is" : "they are")
              + (suspects.isEmpty() ? "" : " An erased value is in " + Names.list(suspects) + "."));
    }
    List<Delivery> unreadable = selection.versions().unreadable();
    if (!unreadable.isEmpty()) {
      notes.add(
          "The contract of %s cannot read %s, so the condition was not applied there."
              .formatted(table, Names.list(unreadable, each -> "delivery " + each.id())));
    }
    return notes;
  }
}
