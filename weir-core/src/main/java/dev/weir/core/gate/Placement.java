package dev.weir.core.gate;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;

/**
 * Says which rows of a batch a table gains, and which of its own rows it loses.
 *
 * @param added those that the table takes
 * @param losers the others, which a newer version of their key supersedes
 * @param isDisplaced whether one of the table's rows goes
 * @param displaced the {@link Position} of each row that goes
 */
public record Placement(
    Relation added, Relation losers, long superseded, Expr isDisplaced, Relation displaced) {

  static Placement appending(Relation rows) {
    return new Placement(rows, Position.NONE, 0, Sql.FALSE, Position.NONE);
  }
}
