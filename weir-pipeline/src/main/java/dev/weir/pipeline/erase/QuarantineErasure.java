package dev.weir.pipeline.erase;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.Rank;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableRewrite;
import dev.weir.pipeline.read.LakeView;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes the erased records of one table out of its quarantine, by their places in their files. */
final class QuarantineErasure {
  private static final Expr RAW = Sql.column(Records.RAW);
  private static final Expr DELIVERY = Sql.column("delivery");
  private static final List<String> PLACES = List.of("delivery", "file", "line", Records.RAW);

  private final LakeView view;
  private final RecordErasure records;
  private final ErasedValues values;

  /** These deliveries have records in some version of the quarantine. */
  private final Set<Long> holding = new HashSet<>();

  QuarantineErasure(LakeView view, RecordErasure records, ErasedValues values) {
    this.view = view;
    this.records = records;
    this.values = values;
  }

  /** Takes the records out of all versions of the quarantine. */
  void removeFrom(TableRewrite quarantine) {

    for (TableContents part : quarantine.before()) {
      holding.addAll(
          CountErasure.countByDelivery(view.engine(), Optional.of(part), DELIVERY).keySet());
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
        values.addUnconverted(
            new ColumnName(records.table(), String.valueOf(parts.get("column"))), value);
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
        Sql.and(
            values.identifying().test(RAW, TextSet.Match.ANYWHERE),
            Sql.not(Sql.in(DELIVERY, searched()))));
  }

  /** Returns the deliveries whose raw copies have been read, so that their positions are known. */
  private List<Expr> searched() {
    return records.batches().keySet().stream()
        .flatMap(file -> records.loadersOf(file).stream())
        .filter(holding::contains)
        .distinct()
        .map(Sql::literal)
        .toList();
  }

  private Relation places() {
    try (StagingWriter out = new StagingWriter(view.session().scratch(), PLACES)) {
      records
          .positions()
          .forEach(
              (file, own) -> {
                List<Long> quarantining = Lists.filter(records.loadersOf(file), holding::contains);
                if (!quarantining.isEmpty()) {
                  write(file, own, quarantining, out);
                }
              });
      return out.relation();
    }
  }

  private void write(Delivery file, long[] own, List<Long> quarantining, StagingWriter out) {
    Batch batch = requireNonNull(records.batches().get(file));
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
}
