package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.MessageRecords;
import dev.weir.core.gate.Rank;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordErrors;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.lake.iceberg.TableContents;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds the records that a table has set aside, either for good or until their parents come. */
public final class Quarantine {
  private static final Schema SCHEMA =
      new Schema(
          List.of(
              new Field("delivery", Type.BIGINT),
              new Field("line", Type.BIGINT),
              new Field(Records.RAW, Type.TEXT),
              new Field("errors", RecordErrors.TYPE),
              new Field("file", Type.TEXT)));

  private static final Schema OF_MESSAGES =
      SCHEMA.with(new Field("partition", Type.INT)).with(new Field("offset", Type.BIGINT));

  public static final Expr DELIVERY = Sql.column(Position.RESERVED_PREFIX + "delivery");

  /** The column with the time at which a row began to wait, perhaps in an earlier delivery. */
  static final Field SINCE = new Field(Position.RESERVED_PREFIX + "since", Type.TEXT);

  private final EngineSession session;
  private final StagedTable refused;
  private final StagedTable waiting;

  private final Schema schema;

  Quarantine(EngineSession session, StagedTable refused, StagedTable waiting, boolean isOfTopic) {
    this.schema = isOfTopic ? OF_MESSAGES : SCHEMA;
    this.session = session;
    this.refused = refused;
    this.waiting = waiting;
  }

  /** Returns waiting rows in the columns that every {@code quarantine.TABLE} has. */
  public static Relation records(Relation waitingRows) {
    return records(waitingRows, SCHEMA);
  }

  /** Returns what {@code quarantine.TABLE} shows: the records of both kinds. */
  public static Relation records(TableContents refused, TableContents waiting) {
    Schema columns = refused.schema();
    Relation origins =
        new Dataset(waiting.rows(), waiting.schema()).as(new Schema(origin(columns)));
    return Sql.union(List.of(refused.rows(), records(origins, columns)));
  }

  /** Returns the columns that a waiting row has beside those of its table. */
  private static List<Field> origin(Schema columns) {
    return Lists.map(
        columns.fields(),
        field -> new Field(Position.RESERVED_PREFIX + field.name(), field.type()));
  }

  private static Relation records(Relation waitingRows, Schema columns) {
    List<Select.Item> items =
        Lists.map(columns.names(), name -> Sql.column(Position.RESERVED_PREFIX + name).as(name));
    return waitingRows instanceof Relation.Empty
        ? new Relation.Empty(columns)
        : waitingRows.select(items);
  }

  public Schema waitingSchema(Schema table) {
    return new Schema(Sql.concat(table.fields(), origin(schema))).with(SINCE);
  }

  void restart(Schema table) {
    refused.replace(schema);
    if (waiting.exists()) {
      waiting.replace(waitingSchema(table));
    }
  }

  /** Writes what was set aside of a delivery, or of a product if that is null. */
  void add(@Nullable Long delivery, Expr rank, ScreenedBatch screened, WaitStart start) {
    refused.evolve(schema);
    List<Select.Item> origin = origin(delivery, screened);
    if (screened.rejected() > screened.waiting()) {
      Relation rows = located(screened.quarantine(), screened);
      // A line may hold several records, so the hidden column has each record's position.
      List<Select.Item> items =
          IntStream.range(0, origin.size())
              .mapToObj(i -> origin.get(i).value().as(schema.names().get(i)))
              .toList();
      refused.add(
          new Dataset(
              rows.select(items, Position.VALUE.as(Rank.COLUMN)).orderBy(Position.KEY),
              Rank.addTo(schema)),
          screened.rejected() - screened.waiting(),
          session);
    }
    if (screened.waiting() > 0) {
      Schema table = screened.accepted().schema();
      List<Select.Item> own =
          Sql.concat(Sql.keep(table.names()), List.of(rank.cast(Type.BIGINT).as(Rank.COLUMN)));
      Relation rows =
          located(screened.waitingRows(), screened)
              .select(Sql.concat(own, origin))
              .orderBy(Position.KEY);
      waiting.reshape(waitingSchema(table));
      waiting.add(start.stamp(rows, Rank.addTo(waitingSchema(table))), screened.waiting(), session);
    }
  }

  private Relation located(Relation rows, ScreenedBatch screened) {
    // The rows are computed once, because they are read twice and finding their raw text takes a
    // pass over the range.
    return screened
        .messages()
        .map(messages -> messages.located(session.materialize(rows).rows()))
        .orElse(rows);
  }

  private List<Select.Item> origin(@Nullable Long delivery, ScreenedBatch screened) {
    List<String> files = screened.files();
    boolean isOfMessages = screened.messages().isPresent();

    Expr file = files.isEmpty() ? Sql.NULL : Position.byFile(0, files.size(), files::get);
    List<Expr> values =
        List.of(
            new Expr.Literal(delivery).cast(Type.BIGINT),
            Position.line(files.size()),
            Sql.column(Records.RAW),
            RecordErrors.LIST,
            file.cast(Type.TEXT),
            (isOfMessages ? Sql.column(MessageRecords.PARTITION) : Sql.NULL).cast(Type.INT),
            (isOfMessages ? Sql.column(MessageRecords.OFFSET) : Sql.NULL).cast(Type.BIGINT));
    List<Field> fields = origin(schema);
    return IntStream.range(0, fields.size())
        .mapToObj(i -> values.get(i).as(fields.get(i).name()))
        .toList();
  }

  /** Quarantines rows that have the columns of waiting ones. */
  public void refuse(Relation rows, long count) {
    refused.add(new Dataset(records(rows, schema), schema), count, session);
  }

  public Dataset waitingRows() {
    return waiting.contents().orElseThrow().ranked();
  }

  /** Returns for each delivery the time since which the oldest of its rows has waited. */
  public Map<Long, String> waitingSince() {
    Map<Long, String> since = new HashMap<>();
    if (waiting() > 0) {
      Expr first = Sql.aggregate(Agg.MIN, Sql.column(SINCE.name()));
      Select oldest = waitingRows().rows().select(DELIVERY.as("delivery"), first.as("since"));
      for (Row row : session.engine().rows(oldest.groupBy(List.of(DELIVERY)))) {
        since.put(row.count("delivery"), String.valueOf(row.get("since")));
      }
    }
    return since;
  }

  public void keepWaiting(Schema table, Relation rows, long count) {
    waiting.replace(waitingSchema(table));
    waiting.add(new Dataset(rows, Rank.addTo(waitingSchema(table))), count, session);
  }

  void remove(long delivery) {
    refused.delete(Sql.column("delivery").eq(Sql.literal(delivery)), session);
    waiting.delete(DELIVERY.eq(Sql.literal(delivery)), session);
  }

  /** Returns the deliveries that have records here, in the order of their numbers. */
  public List<Long> deliveries() {
    if (count() == 0) {
      return List.of();
    }
    Expr delivery = Sql.column("delivery");
    Relation each = stored().select(delivery.as("delivery")).groupBy(List.of(delivery));
    return session.engine().rows(each).stream().map(row -> row.count("delivery")).sorted().toList();
  }

  /** Finds a delivery's records in a new reading of it, in which some may be corrected. */
  public QuarantinedRecords find(long delivery, Batch batch, RecordEdits edits) {
    Relation own = stored().where(Sql.column("delivery").eq(Sql.literal(delivery)));
    return QuarantinedRecords.locate(session, own, batch, edits);
  }

  /** Returns the records of both kinds, with the columns that {@link QuarantinedRecords} needs. */
  private Relation stored() {
    Schema columns =
        SCHEMA.with(
            new Field(QuarantinedRecords.STORED, Type.BIGINT),
            new Field(QuarantinedRecords.WAITS, Type.BOOLEAN),
            new Field(QuarantinedRecords.KNOWN, Type.BIGINT));
    List<Relation> parts = new ArrayList<>(List.of(new Relation.Empty(columns)));
    if (refused.rows() > 0) {
      parts.add(
          refused
              .contents()
              .orElseThrow()
              .ranked()
              .rows()
              .select(
                  Sql.keep(SCHEMA.names()),
                  Position.VALUE.as(QuarantinedRecords.STORED),
                  Sql.FALSE.as(QuarantinedRecords.WAITS),
                  Rank.VALUE.as(QuarantinedRecords.KNOWN)));
    }
    if (waiting.rows() > 0) {
      parts.add(
          waitingRows()
              .rows()
              .select(
                  Lists.map(
                      SCHEMA.names(), name -> Sql.column(Position.RESERVED_PREFIX + name).as(name)),
                  Position.VALUE.as(QuarantinedRecords.STORED),
                  Sql.TRUE.as(QuarantinedRecords.WAITS),
                  Sql.NULL.cast(Type.BIGINT).as(QuarantinedRecords.KNOWN)));
    }
    return Sql.union(parts);
  }

  /** Removes records that {@link #find} has just found, and returns how many of them waited. */
  long take(long delivery, Relation found) {
    Expr waits = Sql.column(QuarantinedRecords.WAITS);
    var unused =
        take(
            refused, Sql.column("delivery").eq(Sql.literal(delivery)), found.where(Sql.not(waits)));
    return take(waiting, DELIVERY.eq(Sql.literal(delivery)), found.where(waits));
  }

  /** Positions among files change as files go, so all of the delivery goes and the rest returns. */
  private long take(StagedTable table, Expr isOwn, Relation found) {
    long count = session.engine().count(found);
    if (count > 0) {
      Dataset all = table.contents().orElseThrow().ranked();
      Expr isFound =
          Sql.foundIn(Position.KEY, found, List.of(Sql.column(QuarantinedRecords.STORED)));
      Materialized rest = session.materialize(all.rows().where(isOwn).where(Sql.not(isFound)));
      table.delete(isOwn, session);
      table.add(all.with(rest.rows()), rest.count(), session);
    }
    return count;
  }

  long count() {
    return refused.rows() + waiting.rows();
  }

  public long waiting() {
    return waiting.rows();
  }
}
