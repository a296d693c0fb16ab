package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchPart;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.util.List;

/**
 * The quarantined records of one delivery, each with the place where a new reading of the delivery
 * has it.
 *
 * @param rows the columns of {@code quarantine.TABLE}, {@link #WAITS}, and a {@link Position} that
 *     is null if today's contract finds no record there
 */
public record QuarantinedRecords(Relation rows) {
  public static final String WAITS = Position.RESERVED_PREFIX + "waits";

  /** The position of a record among the files of the table that stores it. */
  static final String STORED = Position.RESERVED_PREFIX + "stored";

  /** The position in its delivery, which waiting rows and those of format 1 do not have. */
  static final String KNOWN = Position.RESERVED_PREFIX + "known";

  private static final String FILE = Position.RESERVED_PREFIX + "in_file";
  private static final String ON_LINE = Position.RESERVED_PREFIX + "on_line";
  private static final String TEXT = Position.RESERVED_PREFIX + "text";
  private static final String COPY = Position.RESERVED_PREFIX + "copy";
  private static final String IS_EDITED = Position.RESERVED_PREFIX + "is_edited";
  private static final List<String> LINE = List.of(FILE, "line");
  private static final List<String> COLUMNS =
      List.of("line", Records.RAW, "errors", "file", STORED, WAITS);

  static QuarantinedRecords locate(
      EngineSession session, Relation stored, Batch batch, RecordEdits edits) {
    Relation own = session.materialize(stored).rows();
    List<String> position = List.of(Position.COLUMN);
    Records records = batch.records();
    Relation all =
        Sql.union(records.rows().columns(position), records.malformed().columns(position));
    Expr known = Sql.column(KNOWN);
    Relation exact =
        session
            .materialize(
                own.where(Sql.foundIn(List.of(known), all, Position.KEY))
                    .columns(COLUMNS, known.as(Position.COLUMN)))
            .rows();
    Materialized rest =
        session.materialize(
            own.where(Sql.not(Sql.foundIn(List.of(known), exact, Position.KEY).isTrue())));
    if (rest.count() == 0) {
      return new QuarantinedRecords(exact);
    }
    // Spark cannot plan a union of parts that filter by a subquery, so these are computed first.
    Relation free = session.materialize(all).rows().where(Sql.not(Position.isIn(exact)));
    Relation byLine = byLine(session, rest.rows(), free, batch, edits);
    return new QuarantinedRecords(
        session.materialize(Sql.union(exact, session.materialize(byLine).rows())).rows());
  }

  /** Where records share a line their text tells them apart, and equal ones are paired in turn. */
  private static Relation byLine(
      EngineSession session, Relation stored, Relation free, Batch batch, RecordEdits edits) {
    List<String> files = batch.reading().files();
    Expr none = Sql.literal("");
    Expr file = files.isEmpty() ? none : Position.byFile(0, files.size(), files::get);
    Relation wanted = stored.columns(COLUMNS, Sql.column("file").orElse(none).as(FILE));
    Relation near =
        session
            .materialize(
                free.select(Position.ITEM, file.as(FILE), Position.line(files.size()).as("line"))
                    .where(Sql.foundIn(Sql.columns(LINE), wanted)))
            .rows();
    Relation lines = near.columns(LINE, Sql.COUNT_ROWS.as(ON_LINE)).groupBy(Sql.columns(LINE));
    Records records = batch.records();
    List<String> withText = List.of(Position.COLUMN, Records.RAW);
    Relation sound = near.where(Sql.not(Position.isIn(records.malformed())));
    Relation texts =
        Sql.union(
            session
                .materialize(
                    records.rawText().of(sound.columns(List.of(Position.COLUMN))).columns(withText))
                .rows(),
            records.malformed().columns(withText));
    Expr isEdited = Position.isIn(BatchPart.positions(session, edits.positions()));
    Relation candidates =
        new Relation.LeftJoin(near, texts, List.of(Position.COLUMN))
            .columns(Sql.concat(LINE, withText), isEdited.as(IS_EDITED));
    List<String> key = Sql.concat(LINE, List.of(TEXT, COPY));
    // A corrected record that is still in quarantine has its position, so it comes last here.
    Relation numbered =
        numbered(
                candidates,
                lines,
                List.of(Position.COLUMN, IS_EDITED, "line"),
                List.of(IS_EDITED, Position.COLUMN))
            .columns(Sql.concat(key, List.of(Position.COLUMN)));
    return new Relation.LeftJoin(numbered(wanted, lines, COLUMNS, List.of(STORED)), numbered, key)
        .columns(Sql.concat(COLUMNS, List.of(Position.COLUMN)));
  }

  private static Relation numbered(
      Relation records, Relation lines, List<String> columns, List<String> order) {
    Expr isShared = Sql.column(ON_LINE).gt(Sql.literal(1));
    Expr text = Sql.column(Records.RAW).onlyIf(isShared).orElse(Sql.literal(""));
    List<String> kept = Sql.concat(columns, List.of(FILE));
    Expr copy =
        Sql.COUNT_ROWS.upToRow(Sql.columns(Sql.concat(LINE, List.of(TEXT))), Sql.columns(order));
    return new Relation.LeftJoin(records, lines, LINE)
        .columns(kept, text.as(TEXT))
        .columns(Sql.concat(kept, List.of(TEXT)), copy.as(COPY));
  }

  /** Returns the records that today's contract finds in the delivery. */
  public Relation found() {
    return rows.where(Position.VALUE.isNotNull());
  }
}
