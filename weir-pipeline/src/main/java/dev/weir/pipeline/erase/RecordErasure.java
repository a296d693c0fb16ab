package dev.weir.pipeline.erase;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.check.Dataset;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.gate.Rank;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.FolderListing;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.CountCorrection;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.lake.iceberg.TableRewrite;
import dev.weir.pipeline.evaluate.draft.Quarantine;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the erased records of one table in its raw copies, and takes them out of its quarantine.
 */
final class RecordErasure {
  private static final Expr RAW = Sql.column(Records.RAW);
  private static final Expr DELIVERY = Sql.column("delivery");
  private static final List<String> PLACES = List.of("delivery", "file", "line", Records.RAW);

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

  /** These deliveries have records in some version of the quarantine. */
  private final Set<Long> holding = new HashSet<>();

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

  private Set<Long> loadersOf(Delivery file) {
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

  /** Takes the records out of all versions of the quarantine. */
  void removeFrom(TableRewrite quarantine) {

    for (TableContents part : quarantine.before()) {
      holding.addAll(countByDelivery(Optional.of(part), DELIVERY).keySet());
    }
    Relation places = places();
    Function<Dataset, Relation> finder = rows -> rows.rows().where(isAt(places, rows.schema()));
    for (TableContents part : quarantine.before()) {
      view.engine()
          .query(
              finder.apply(part.ranked()).columns(List.of("errors")),
              row -> addFailedValues(row.get("errors")));
    }
    quarantine.remove(finder, view.session());
  }

  /** A value that did not convert is in no typed row, but a result may quote it. */
  private void addFailedValues(@Nullable Object errors) {
    for (Object error : errors instanceof List<?> list ? list : List.of()) {
      if (error instanceof Map<?, ?> parts && parts.get("value") instanceof String value) {
        values.addToColumn(new ColumnName(table, String.valueOf(parts.get("column"))), value);
      }
    }
  }

  /** A quarantined record has its position, unless it waited first or format 1 wrote it. */
  private Expr isAt(Relation places, Schema columns) {
    Expr delivery = DELIVERY.cast(Type.TEXT);
    Expr file = columns.has("file") ? Sql.column("file") : Sql.NULL.cast(Type.TEXT);
    Expr fileStart =
        Rank.VALUE
            .dividedBy(Sql.literal(Position.LINES_PER_FILE))
            .cast(Type.BIGINT)
            .times(Sql.literal(Position.LINES_PER_FILE));
    return Sql.or(
        Sql.foundIn(
            List.of(delivery, file, Rank.VALUE.minus(fileStart)),
            places,
            List.of(DELIVERY, Sql.column("file"), Position.VALUE)),
        Sql.foundIn(
            List.of(delivery, Sql.column("line").cast(Type.TEXT), RAW),
            places,
            Sql.columns(List.of("delivery", "line", Records.RAW))),
        Sql.and(values.identifying().isIn(RAW), Sql.not(Sql.in(DELIVERY, searched()))));
  }

  /** Returns the deliveries whose raw copies have been read, so that their positions are known. */
  private List<Expr> searched() {
    return selection.versions().batches().keySet().stream()
        .flatMap(file -> loadersOf(file).stream())
        .filter(holding::contains)
        .distinct()
        .map(Sql::literal)
        .toList();
  }

  private Relation places() {
    try (StagingWriter out = new StagingWriter(view.session().scratch(), PLACES)) {
      positions.forEach(
          (file, own) -> {
            List<Long> quarantining = Lists.filter(loadersOf(file), holding::contains);
            if (!quarantining.isEmpty()) {
              write(file, own, quarantining, out);
            }
          });
      return out.relation();
    }
  }

  private void write(Delivery file, long[] own, List<Long> quarantining, StagingWriter out) {
    Batch batch = requireNonNull(selection.versions().batches().get(file));
    Relation wanted;
    try (StagingWriter list = new StagingWriter(view.session().scratch(), List.of("unused"))) {
      Arrays.stream(own).forEach(position -> list.add(position, List.of("")));
      wanted = list.relation().select(Position.ITEM);
    }
    Relation sound = wanted.where(Sql.not(Position.isIn(batch.records().malformed())));
    List<String> both = List.of(Position.COLUMN, Records.RAW);
    Relation texts =
        new Relation.LeftJoin(
            wanted, batch.records().rawText().of(sound).columns(both), List.of(Position.COLUMN));
    List<String> files = batch.reading().files();
    view.engine()
        .query(
            texts,
            row -> {
              long position = row.count(Position.COLUMN);
              String name = files.isEmpty() ? file.path() : files.get(Position.fileIndex(position));
              for (long delivery : quarantining) {
                // The quarantine names the file only if its delivery has several.
                for (String spelled : List.of(name, "")) {
                  out.add(
                      position % Position.LINES_PER_FILE,
                      Arrays.asList(
                          delivery, spelled, Position.line(position), row.get(Records.RAW)));
                }
              }
            });
  }

  private Map<Long, Long> countByDelivery(Optional<TableContents> rows, Expr delivery) {
    Map<Long, Long> found = new HashMap<>();
    rows.filter(some -> some.count() > 0)
        .ifPresent(
            some ->
                view.engine()
                    .query(
                        some.rows()
                            .select(delivery.as("delivery"), Sql.COUNT_ROWS.as("n"))
                            .groupBy(List.of(delivery)),
                        row -> found.put(row.count("delivery"), row.count("n"))));
    return found;
  }

  /** Counts by delivery the rows that each release's quarantine or waiting rows lose. */
  private Map<Long, Map<Long, Long>> lost(LakeRewrite rewrite, TableNamespace kind, Expr delivery) {
    Map<Long, Map<Long, Long>> byRelease = new HashMap<>();
    Map<Long, Map<Long, Long>> byVersion = new HashMap<>();
    TableRewrite store = rewrite.of(kind, table).filter(TableRewrite::isChanged).orElse(null);
    for (long release : rewrite.releases().keySet()) {
      if (store != null && store.changes(release)) {
        byRelease.put(
            release,
            byVersion.computeIfAbsent(
                store.version(release).orElseThrow(),
                unused -> {
                  Map<Long, Long> before = countByDelivery(store.before(release), delivery);
                  countByDelivery(store.after(release), delivery)
                      .forEach((id, left) -> before.merge(id, -left, Long::sum));
                  before.values().removeIf(count -> count == 0);
                  return before;
                }));
      }
    }
    return byRelease;
  }

  /** Works out the deliveries' new counts, and returns what stores them. */
  Runnable correction(LakeRewrite rewrite) {
    Map<Long, Map<Long, Long>> refused = lost(rewrite, TableNamespace.QUARANTINE, DELIVERY);
    Map<Long, Map<Long, Long>> waiting = lost(rewrite, TableNamespace.WAITING, Quarantine.DELIVERY);
    Map<Long, CountCorrection.Erased> all = new TreeMap<>(counts);
    // Where the raw copy could not be read, the quarantine alone tells how many records go.
    Sql.concat(refused.values(), waiting.values())
        .forEach(
            lost ->
                lost.forEach(
                    (delivery, count) ->
                        all.merge(
                            delivery,
                            new CountCorrection.Erased(count, 0, 0),
                            (known, seen) -> known.records() >= count ? known : seen)));
    return () ->
        all.forEach(
            (delivery, erased) ->
                new CountCorrection(view.lake().database())
                    .lower(
                        delivery,
                        erased,
                        release -> {
                          long waits =
                              waiting.getOrDefault(release, Map.of()).getOrDefault(delivery, 0L);
                          return new CountCorrection.SetAside(
                              refused.getOrDefault(release, Map.of()).getOrDefault(delivery, 0L)
                                  + waits,
                              waits);
                        }));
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
