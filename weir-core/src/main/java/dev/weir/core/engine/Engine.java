package dev.weir.core.engine;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Binds relations, runs queries and writes Parquet; all logic reaches it as a tree. Methods throw
 * {@link EngineException}. Several threads may call {@link #rows} at once, but nothing else.
 */
public interface Engine extends AutoCloseable {
  /** Lets users' SQL read a relation by this name, in place of any bound before. */
  void bind(TableName name, Relation relation);

  /**
   * Makes users' SQL take this moment for now, until another is set. An engine that never judges a
   * lake's past may keep its own clock.
   */
  default void setTime(Instant now) {}

  Schema describe(Relation relation);

  /** Hands over any number of rows in bounded memory. The consumer must not call the engine. */
  void query(Relation relation, Consumer<Row> rows);

  /**
   * Computes a working file, which only this engine reads again, as {@link Relation.ParquetFiles}.
   */
  WrittenFile write(Relation relation, Path file);

  /** Writes a table's Parquet files. None of those returned is empty. */
  List<WrittenFile> store(Relation relation, TableFiles files);

  /** Parses a user's query without running it, and refuses all but a single one that only reads. */
  SqlReads inspect(String query);

  /** How a user's query, which {@link #inspect} has accepted, reads the clock. */
  default ClockUse clockUse(String query) {
    return ClockUse.atMost(query);
  }

  /** An expression in the engine's SQL, for a user's template. */
  String print(Expr expr);

  /** Receives values in pieces: the first {@code count} of an array that is then used again. */
  interface LongSink {
    void accept(long[] values, int count);
  }

  /**
   * Streams a bigint that is never null, in any order, far faster than {@link #query}. Not called
   * on a {@link Cluster}.
   */
  void streamLongs(Relation rows, Expr value, LongSink sink);

  /** What the files' footers say, by column, of those that they say enough about. */
  Map<String, ColumnStatistics> statistics(Relation.ParquetFiles files, List<Field> columns);

  /** Empty unless its workers are other machines. */
  default Optional<Cluster> cluster() {
    return Optional.empty();
  }

  @Override
  void close();

  /** For results known to be small. */
  List<Row> rows(Relation relation);

  default long count(Relation relation) {
    return relation instanceof Relation.Empty
        ? 0
        : rows(relation.select(Sql.COUNT_ROWS.as("n"))).get(0).count("n");
  }
}
