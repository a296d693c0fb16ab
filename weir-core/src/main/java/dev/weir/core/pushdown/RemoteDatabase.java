package dev.weir.core.pushdown;

import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.Materialized;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Gives access to a read-only snapshot that a connector has opened. Methods take the database's own
 * SQL and throw {@link EngineException}, after which the snapshot can still be used.
 */
public interface RemoteDatabase {
  /**
   * Describes a column of a query's result.
   *
   * @param conversion takes SQL that reads the column, and gives SQL for its value as {@code type}
   */
  record Column(String name, Type type, UnaryOperator<String> conversion) {}

  /** Describes a table or a query by the SQL that can follow FROM, and by its columns. */
  record Table(String source, List<Column> columns) {}

  List<Column> describe(String query);

  /** Returns a result that is known to be small. */
  List<Row> rows(String query);

  /** Runs a statement whose effect lasts as long as the snapshot. */
  void execute(String statement);

  /** Copies a query's rows out for the local engine, with these names and types. */
  Materialized copyOut(String query, List<Field> columns);
}
