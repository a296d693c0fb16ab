package dev.weir.pipeline.read;

import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.util.List;

/** Compares two sets of rows in the engine, in any order and with repeats counted. */
public final class RowEquality {
  private static final String BALANCE = "balance";

  private RowEquality() {}

  /** Tells whether both have the same values in these columns, of which there is at least one. */
  public static boolean holds(Engine engine, Relation one, Relation other, List<Expr> columns) {
    Expr balance = Sql.column(BALANCE);
    Relation both = Sql.union(List.of(weighted(one, columns, 1), weighted(other, columns, -1)));
    Relation sums =
        both.select(Sql.sum(balance).as(BALANCE)).groupBy(Sql.keyColumns(columns.size()));
    return engine.count(sums.where(Sql.not(balance.eq(Sql.literal(0))))) == 0;
  }

  private static Relation weighted(Relation rows, List<Expr> columns, long weight) {
    return rows.select(Sql.concat(Sql.asKeys(columns), List.of(Sql.literal(weight).as(BALANCE))));
  }
}
