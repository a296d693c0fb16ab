package dev.weir.core.plan;

import dev.weir.core.WeirException;
import dev.weir.core.engine.ColumnScanner;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the keys that repeat among many rows, several times faster than grouping them all. */
record RepeatedKeyFinder(EngineSession session, long size) {
  private static final int MOST_REPEATED = 500_000;
  private static final Schema REPEATS =
      Schema.of(
          new Field(Sql.keyName(0), Type.BIGINT),
          new Field(KeyFrequencies.COPIES_NAME, Type.BIGINT));

  /** Computes {@link KeyFrequencies#repeated} now. A lone integer key must never be null. */
  Relation find(Relation rows, List<Expr> keys, boolean isInteger) {
    Expr word = isInteger ? keys.get(0).cast(Type.BIGINT) : new Expr.Call(Fn.HASH, keys);
    Engine engine = session.engine();
    Relation repeated =
        engine
            .cluster()
            .map(cluster -> kept(cluster.repeats(rows, word, size, REPEATS)))
            .or(() -> engine.columnScanner().flatMap(scanner -> streamed(scanner, rows, word)))
            .orElse(null);
    if (repeated != null && isInteger) {
      return repeated;
    }
    // Equal hashes only suggest equal keys, so those rows get a second look.
    Expr isSuspect =
        repeated == null ? Sql.TRUE : Sql.foundIn(List.of(word), repeated, Sql.keyColumns(1));
    return session.materialize(KeyFrequencies.repeated(rows.where(isSuspect), keys)).rows();
  }

  private Relation kept(Relation repeats) {
    Materialized kept = session.materialize(repeats);
    return kept.count() == 0 ? new Relation.Empty(REPEATS) : kept.rows();
  }

  /** Returns nothing if the repeats are too many to hold in memory. */
  private Optional<Relation> streamed(ColumnScanner scanner, Relation rows, Expr word) {
    try (KeyCounter counter =
        new KeyCounter(size, session.planning().keyBytes(), session.scratch().newFile("keys"))) {
      scanner.streamLongs(rows, word, counter::add);
      return counter.repeats(MOST_REPEATED).map(this::staged);
    } catch (IOException e) {
      throw WeirException.cannot("write keys to disk", e);
    }
  }

  private Relation staged(Map<Long, Long> repeats) {
    if (repeats.isEmpty()) {
      return new Relation.Empty(REPEATS);
    }
    try (StagingWriter staged =
        new StagingWriter(session.scratch(), List.of(KeyFrequencies.COPIES_NAME))) {
      repeats.forEach((key, copies) -> staged.add(key, List.of(copies)));
      return staged
          .relation()
          .select(
              Position.VALUE.as(Sql.keyName(0)),
              KeyFrequencies.COPIES.cast(Type.BIGINT).as(KeyFrequencies.COPIES_NAME));
    }
  }
}
