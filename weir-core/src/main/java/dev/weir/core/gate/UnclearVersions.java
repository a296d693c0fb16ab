package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Load;
import dev.weir.core.plan.KeyFrequencies;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import java.util.ArrayList;
import java.util.List;

/** Finds the records of a merge that are not one clear version of a key. */
final class UnclearVersions {
  private UnclearVersions() {}

  /**
   * Rejects the records with no key, and those that tie with other values. Records that are in
   * order never tie.
   */
  static Batch reject(EngineSession session, Load load, Batch batch, boolean isInOrder) {
    if (isInOrder) {
      return batch.rejecting(session, nullKeys(load));
    }
    Dataset data = batch.data();
    List<RecordErrors.Cause> causes = new ArrayList<>(nullKeys(load));
    Relation repeated = MergePlacer.repeatedKeys(session, load, batch);
    if (!repeated.isKnownEmpty()) {
      List<Expr> key = Sql.columns(load.key());
      // A further key makes a null watermark equal another.
      List<Expr> version =
          Sql.concat(key, Sql.columns(MergePlacer.watermark(load)), List.of(Sql.TRUE));
      List<String> names = data.schema().names();
      Relation distinct =
          data.rows()
              .where(MergePlacer.isAmong(key, repeated))
              .columns(names)
              .groupBy(Sql.columns(names));
      Relation ties =
          MergePlacer.keep(
              session,
              KeyFrequencies.of(distinct, version).where(KeyFrequencies.COPIES.gt(Sql.literal(1))));
      causes.add(
          new RecordErrors.Cause(
              MergePlacer.isAmong(version, ties),
              String.join(", ", load.key()),
              key.size() == 1 ? key.get(0) : Sql.call(Fn.TO_JSON, new Expr.Struct(load.key(), key)),
              load.watermark() == null
                  ? "another record has this key and other values, and no 'watermark' tells which"
                      + " is newer"
                  : "another record has this key and the same "
                      + load.watermark()
                      + ", but other values"));
    }
    return batch.withRepeatedKeys(repeated).rejecting(session, causes);
  }

  private static List<RecordErrors.Cause> nullKeys(Load load) {
    return Lists.map(
        load.key(),
        name ->
            new RecordErrors.Cause(
                Sql.column(name).isNull(), name, Sql.NULL, "a key must not be null"));
  }
}
