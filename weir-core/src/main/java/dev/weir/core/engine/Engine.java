package dev.weir.core.engine;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Runs queries, all of which reach it as a SQL tree. What only some engines can do, such as writing
 * files, is in separate interfaces that an engine may offer.
 *
 * <p>Methods throw {@link EngineException}. Several threads may call {@link #rows} at once, but no
 * other method.
 */
public interface Engine extends AutoCloseable {
  /** Lets users' SQL read a relation by this name, in place of any that was bound before. */
  void bind(TableName name, Relation relation);

  Schema describe(Relation relation);

  /** Streams any number of rows in bounded memory. The consumer must not call the engine. */
  void query(Relation relation, Consumer<Row> rows);

  /** Returns a result that is known to be small. */
  List<Row> rows(Relation relation);

  default long count(Relation relation) {
    return relation.isKnownEmpty()
        ? 0
        : rows(relation.select(Sql.COUNT_ROWS.as("n"))).get(0).count("n");
  }

  /**
   * Fixes a relation's rows, so that every later query of this engine sees the same ones. The
   * engine chooses how: in a working file, in a cache, or by the snapshot that it reads.
   */
  Materialized materialize(Relation relation);

  /**
   * Parses a user's query without running it. It refuses all but a single query that only reads.
   */
  QueryReferences inspect(String query);

  /** Tells how a user's query, which {@link #inspect} has accepted, reads the clock. */
  default ClockUse clockUse(String query) {
    return ClockUse.atMost(query);
  }

  /** Prints an expression in the engine's SQL, for use in a user's template. */
  String print(Expr expr);

  /** Returns a user's expression with null in place of any error, if the engine can catch them. */
  default Optional<Expr> nullOnError(Expr value) {
    return Optional.empty();
  }

  /** Returns the engine's writer, if it can write Parquet files. */
  default Optional<EngineWriter> writer() {
    return Optional.empty();
  }

  /** Returns the engine's scanner, if it reads files inside this process. */
  default Optional<ColumnScanner> columnScanner() {
    return Optional.empty();
  }

  /** Returns the engine's cluster, if its workers are other machines. */
  default Optional<Cluster> cluster() {
    return Optional.empty();
  }

  /** Returns the clock that users' SQL reads, if it can be set. */
  default Optional<SettableClock> sqlClock() {
    return Optional.empty();
  }

  /** Sets the clock behind {@code now()} and {@code current_date} in users' SQL. */
  interface SettableClock {
    /** Stops the clock at this moment, until it is set again. */
    void set(Instant now);
  }

  @Override
  void close();
}
