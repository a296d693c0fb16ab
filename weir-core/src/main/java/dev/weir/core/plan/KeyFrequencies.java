package dev.weir.core.plan;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.util.List;

/** Builds the queries that count how many rows have each key. */
public final class KeyFrequencies {
  public static final String COPIES_NAME = Position.RESERVED_PREFIX + "copies";
  public static final Expr COPIES = Sql.column(COPIES_NAME);

  private KeyFrequencies() {}

  /** Returns each distinct key, named by {@link Sql#keyName}, with its {@link #COPIES}. */
  public static Relation of(Relation rows, List<Expr> keys) {
    List<Expr> named = Sql.keyColumns(keys.size());
    return rows.select(Sql.asKeys(keys))
        .select(Sql.asKeys(named), Sql.COUNT_ROWS.as(COPIES_NAME))
        .groupBy(named);
  }

  /** Returns the counts of only those keys that occur more than once. */
  static Relation repeated(Relation rows, List<Expr> keys) {
    return of(rows, keys).where(COPIES.gt(Sql.literal(1)));
  }
}
