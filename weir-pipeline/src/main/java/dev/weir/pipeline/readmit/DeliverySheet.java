package dev.weir.pipeline.readmit;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Fingerprint;
import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchPart;
import dev.weir.core.gate.MessageRecords;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.input.Records;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.RecordPlace;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordErrors;
import dev.weir.core.typing.Spelling;
import dev.weir.core.typing.ValueAdjustment;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.evaluate.delivery.ReadmissionTally;
import dev.weir.pipeline.evaluate.draft.Quarantine;
import dev.weir.pipeline.evaluate.draft.QuarantinedRecords;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.readmit.sheet.ShownCell;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows the records of one published delivery as rows of a sheet, under today's contract. */
final class DeliverySheet {
  private static final String COMPUTED = Position.RESERVED_PREFIX + "computed_";
  private static final String IS_SPLIT = Position.RESERVED_PREFIX + "is_split";
  private static final String ERRORS = Position.RESERVED_PREFIX + "stored_errors";
  private static final String RAW = Position.RESERVED_PREFIX + "stored_raw";
  private static final List<String> POSITION = List.of(Position.COLUMN);

  /** A spreadsheet shows a number of more digits as 1.2E+11. */
  private static final long IDS = 90_000_000L;

  /** The last digits of an id say how the contract read values when the row was written. */
  static final long STAMPS = 1000;

  private final LakeView view;
  private final Contract contract;
  private final Delivery delivery;
  private final DeliveryReader reader;
  private final Map<Integer, LineLayout> layouts = new HashMap<>();
  private final long stamp;
  private final Batch batch;
  private final QuarantinedRecords quarantined;

  DeliverySheet(
      LakeView view,
      DeliveryReader reader,
      Quarantine quarantine,
      Delivery delivery,
      RecordEdits edits) {
    this.view = view;
    this.contract = view.contract(delivery.table());
    this.delivery = delivery;
    this.reader = reader;
    this.stamp = stampOf(contract);
    this.batch = reader.read(delivery, view.schemaOf(delivery.table()), edits);
    this.quarantined = quarantine.find(delivery.id(), batch, edits);
  }

  /** Returns the layout of the file that a record is in. */
  LineLayout layoutOf(SheetRecord record) {
    boolean isAlone = batch.reading().files().size() <= 1;
    return layouts.computeIfAbsent(
        Position.fileIndex(record.position()),
        file ->
            LineLayout.of(
                view.session(), isAlone ? batch.records() : reader.readFile(delivery, file)));
  }

  /** Counts the quarantined records in whose place today's contract finds none. */
  long unread() {
    return view.engine().count(quarantined.rows().where(Position.VALUE.isNull()));
  }

  void forEachQuarantined(Consumer<SheetRecord> action) {
    forEach(quarantined.found().columns(POSITION), action);
  }

  /** Returns the records at these places, whether or not they are in quarantine. */
  List<SheetRecord> at(Collection<RecordPlace> places) {
    Records records = batch.records();
    Relation all =
        Sql.union(records.rows().columns(POSITION), records.malformed().columns(POSITION));
    MessageRecords messages = batch.messages();
    Set<Long> numbers = new HashSet<>();
    places.forEach(
        place -> numbers.add(place.line() != null ? place.line() : requireNonNull(place.offset())));
    Expr number =
        messages == null
            ? Position.line(batch.reading().files().size())
            : Sql.column(MessageRecords.OFFSET);
    Relation numbered =
        view.session()
            .materialize(
                (messages == null ? all : messages.located(all))
                    .columns(POSITION, number.as("number")))
            .rows();
    Expr isNamed =
        Sql.foundIn(
            List.of(Sql.column("number")),
            BatchPart.positions(view.session(), numbers),
            Position.KEY);
    List<SheetRecord> found = new ArrayList<>();
    forEach(
        view.session().materialize(numbered.where(isNamed).columns(POSITION)).rows(), found::add);
    return found;
  }

  private void forEach(Relation positions, Consumer<SheetRecord> action) {
    Dataset typed = batch.reading().uncomputed();
    List<String> computed =
        Lists.filter(
            batch.data().schema().names(),
            name -> contract.column(name).filter(ColumnSpec::isComputed).isPresent());
    MessageRecords messages = batch.messages();
    Relation rows = messages == null ? positions : messages.located(positions);
    List<String> own = Sql.concat(POSITION, typed.schema().names(), List.of(RecordErrors.COLUMN));
    rows = new Relation.LeftJoin(rows, typed.rows().columns(own, Sql.TRUE.as(IS_SPLIT)), POSITION);
    List<Select.Item> results = Lists.map(computed, name -> Sql.column(name).as(COMPUTED + name));
    rows =
        new Relation.LeftJoin(rows, batch.data().rows().select(results, Position.ITEM), POSITION);
    Relation stored =
        quarantined
            .found()
            .select(
                Position.ITEM, Sql.column("errors").as(ERRORS), Sql.column(Records.RAW).as(RAW));
    rows = new Relation.LeftJoin(rows, stored, POSITION);
    view.engine()
        .query(
            Select.from(rows).orderBy(Position.KEY),
            row -> action.accept(recordOf(row, typed.schema(), computed)));
  }

  private SheetRecord recordOf(Row row, Schema schema, List<String> computed) {
    Map<String, @Nullable Object> values = new HashMap<>();
    schema.names().forEach(name -> values.put(name, row.get(name)));
    Set<String> unparsed = new HashSet<>();
    if (row.get(RecordErrors.COLUMN) instanceof List<?> errors) {
      for (Object item : errors) {
        Map<?, ?> error = (Map<?, ?>) item;
        String column = String.valueOf(error.get("column"));
        if (values.containsKey(column) && values.get(column) == null) {
          values.put(column, error.get("value"));
          unparsed.add(column);
        }
      }
    }
    Map<String, @Nullable Object> results = new HashMap<>();
    computed.forEach(name -> results.put(name, row.get(COMPUTED + name)));
    long position = row.count(Position.COLUMN);
    return new SheetRecord(
        ReadmissionTally.placeOf(delivery.id(), row, batch.reading().files()),
        position,
        idOf(position),
        values,
        results,
        unparsed,
        row.get(IS_SPLIT) == null,
        (List<?>) row.get(ERRORS),
        (String) row.get(RAW));
  }

  /**
   * The id tells records on one line apart, and a row of this lake from one of another. Its leading
   * zero shows whether a spreadsheet has stripped such zeros.
   */
  private String idOf(long position) {

    return "0" + ((IDS / 9 + hash(delivery.sha256() + " " + position) % IDS) * STAMPS + stamp);
  }

  private static long hash(Object value) {
    return Long.parseLong(Fingerprint.of(value).replace("-", "").substring(0, 12), 16);
  }

  /** Sums up the keys that make the same delivered text another value. */
  private static long stampOf(Contract contract) {
    Set<String> keys = new TreeSet<>(contract.missing());
    for (ColumnSpec column : contract.columns()) {
      if (hasOwnReading(column)) {
        Spelling spelling = column.spelling();
        List<String> parse = spelling == null ? List.of() : spelling.labels();
        ValueAdjustment adjustment = column.adjustment();
        keys.add(
            column.name()
                + parse
                + adjustment.zone()
                + column.missing()
                + (adjustment.rounds() ? column.type() : ""));
      }
    }
    return hash(keys) % STAMPS;
  }

  private static boolean hasOwnReading(ColumnSpec column) {
    return column.spelling() != null
        || !column.adjustment().equals(ValueAdjustment.NONE)
        || !column.missing().isEmpty();
  }

  /**
   * Tells whether a row with this id may show another value than the record has now, without anyone
   * having edited it. A cell that failed is one that the operator had a reason to edit.
   */
  boolean mayHaveShownOther(long id, SheetRecord record, String column) {
    return id % STAMPS != stamp
        && !record.isMalformed()
        && !record.unparsed().contains(column)
        && (!record.failsIn(column)
            || contract.column(column).filter(DeliverySheet::hasOwnReading).isPresent());
  }

  /** Returns a cell of a record, with this text. */
  ShownCell cell(SheetRecord record, String column, @Nullable Object value) {
    Type type =
        batch
            .reading()
            .uncomputed()
            .schema()
            .find(column)
            .or(() -> batch.data().schema().find(column))
            .map(Field::type)
            .orElse(Type.TEXT);
    boolean isSpelled =
        batch.reading().readAs().containsKey(column)
            || contract
                .column(column)
                .map(ColumnSpec::spelling)
                .filter(its -> !its.isPlain())
                .isPresent();
    return new ShownCell(
        column,
        SheetRecord.text(value),
        type,
        !record.unparsed().contains(column),
        record.failsIn(column),
        isSpelled);
  }

  /**
   * Tells whether a value must be hidden. In a record that does not parse, any may be sensitive.
   */
  boolean hides(SheetRecord record, String column) {
    boolean mayBeShifted =
        record.isMalformed() || !record.unparsed().isEmpty() || batch.records().mayBeShifted();
    ColumnName name =
        mayBeShifted
            ? ColumnName.anyOf(contract.table())
            : new ColumnName(contract.table(), column);
    return batch.data().whyHidden(name).isPresent()
        || !contract.hiddenAmong(List.of(column)).isEmpty();
  }
}
