package dev.weir.core.gate;

import dev.weir.core.check.Dataset;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;

/**
 * Names the hidden column with a row's place in the order of loading, counted from 1. The rows of a
 * file share one rank. Each merged message has its own, and its delivery has that of its last
 * message.
 */
public final class Rank {
  public static final String COLUMN = Position.RESERVED_PREFIX + "rank";
  public static final Expr VALUE = Sql.column(COLUMN);

  /** The rank of a batch that follows all that the table has. */
  static final Expr LAST = Sql.literal(Long.MAX_VALUE);

  /** The rank of the delivery that follows a row's own. */
  public static final Expr NEXT = VALUE.plus(Sql.literal(1));

  /**
   * The column of a superseded version that has the rank which ended it, or 0 if the table never
   * held it.
   */
  public static final Field UNTIL = new Field(Position.RESERVED_PREFIX + "until", Type.BIGINT);

  private Rank() {}

  public static Schema addTo(Schema schema) {
    return schema.with(new Field(COLUMN, Type.BIGINT));
  }

  public static Dataset of(Relation rows, Schema schema, Expr rank) {
    return new Dataset(
        rows.isKnownEmpty()
            ? new Relation.Empty(addTo(schema))
            : rows.columns(schema.names(), rank.cast(Type.BIGINT).as(COLUMN)),
        addTo(schema));
  }
}
