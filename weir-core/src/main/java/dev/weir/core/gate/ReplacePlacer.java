package dev.weir.core.gate;

import dev.weir.core.Plural;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Load;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Finds the rows that {@code load: replace} removes: all but those whose new version was set aside.
 *
 * @param earlier the table's rows, with {@link Position}
 */
record ReplacePlacer(EngineSession session, Load load, Relation earlier)
    implements LoadStrategy.Placer {
  @Override
  public Placement place(Relation rows, Supplier<Relation> keys) {
    if (earlier.isKnownEmpty()) {
      return Placement.appending(rows);
    }
    List<Expr> key = Sql.columns(load.key());
    Relation aside = key.isEmpty() ? Position.NONE : keys.get();
    Expr stays =
        aside.isKnownEmpty()
            ? Sql.FALSE
            : Sql.foundIn(
                key, session.materialize(aside.where(Sql.not(Sql.foundIn(key, rows)))).rows());
    return new Placement(rows, Position.NONE, 0, Sql.not(stays), earlier.where(Sql.not(stays)));
  }

  @Override
  public Optional<CheckResult> loss(ScreenedBatch screened) {
    if (load.allowsLoss() || earlier.isKnownEmpty()) {
      return Optional.empty();
    }
    if (screened.delivered() == 0) {
      return finding("the delivery is empty, so the table would be too");
    }
    long unknown = screened.rejected();
    Relation keys = load.key().isEmpty() ? Position.NONE : screened.keysSetAside();
    if (!keys.isKnownEmpty()) {
      unknown -=
          session
              .engine()
              .count(keys.where(Sql.and(Sql.columns(load.key()).stream().map(Expr::isNotNull))));
    }
    return unknown == 0
        ? Optional.empty()
        : finding(
            Plural.of(unknown, "record")
                + " would be set aside "
                + (load.key().isEmpty()
                    ? "and the contract has no 'key'"
                    : "without a readable key")
                + ", so a published row could not be kept in its place");
  }

  private static Optional<CheckResult> finding(String found) {
    return Optional.of(
        CheckResult.builtIn(
            "loss",
            "a replacement must not lose rows by accident",
            Status.FAILED,
            found + ". To publish it all the same, set 'allow_loss: true'"));
  }
}
