package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;

/**
 * Holds what a reader of messages or change events has found each record to be.
 *
 * @param marked the {@link Position} and the {@link #COLUMN} of the records that are not rows
 * @param isLog whether the records are in the order in which their changes were made
 */
public record RecordKinds(Relation marked, boolean isLog) {
  /** The column in which such a reader writes a {@link Kind}. It is null for a row. */
  public static final String COLUMN = "(kind of change)";

  private static final RecordKinds ROWS = new RecordKinds(Position.NONE, false);

  /** What a record is, if it is not a row. */
  public enum Kind {
    DELETE,
    TRUNCATE,
    NO_CHANGE
  }

  /** Returns the kinds that a reader has written beside the records' own columns. */
  static RecordKinds of(Records records) {
    if (!records.shapes().containsKey(COLUMN)) {
      return ROWS;
    }
    Expr kind = Sql.column(COLUMN);
    return new RecordKinds(
        records.shape(COLUMN).kinds().isEmpty()
            ? Position.NONE
            : records.rows().where(kind.isNotNull()).select(Position.ITEM, kind.as(COLUMN)),
        true);
  }

  /** Returns the records with their own columns alone. */
  static Records removedFrom(Records records) {
    Schema own =
        new Schema(Lists.filter(records.schema().fields(), field -> !field.name().equals(COLUMN)));
    return records.schema().has(COLUMN) ? withColumns(records, records.rows(), own) : records;
  }

  static Records withColumns(Records records, Relation rows, Schema columns) {
    return new Records(
        rows,
        columns,
        records.count(),
        records.malformed(),
        records.malformedCount(),
        records.untyped(),
        records.notes(),
        records.rawText(),
        records.shapes(),
        records.suggestions());
  }

  /** Tests whether a record is of a kind. */
  Expr is(Kind kind) {
    return marked.isKnownEmpty()
        ? Sql.FALSE
        : Position.isIn(marked.where(Sql.column(COLUMN).eq(Sql.literal(kind.name()))));
  }
}
