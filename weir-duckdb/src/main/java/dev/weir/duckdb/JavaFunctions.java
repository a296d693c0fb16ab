package dev.weir.duckdb;

import dev.weir.core.sql.Position;
import dev.weir.core.sql.TextTest;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;

/** Lets SQL call tests written in Java. */
final class JavaFunctions {
  private final Connection connection;
  private final Map<TextTest, String> names = new HashMap<>();

  JavaFunctions(Connection connection) {
    this.connection = connection;
  }

  /** The name of a function from text to boolean. */
  String nameOf(TextTest test) {
    return names.computeIfAbsent(
        test, unused -> register(Position.RESERVED_PREFIX + "test" + names.size(), test.compile()));
  }

  private String register(String name, Predicate<String> test) {
    try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
      builder
          .withName(name)
          .withParameter(DuckDBColumnType.VARCHAR)
          .withReturnType(DuckDBColumnType.BOOLEAN)
          .withVectorizedFunction(
              (input, output) -> {
                DuckDBReadableVector texts = input.vector(0);
                for (long row = 0; row < input.rowCount(); row++) {
                  if (texts.isNull(row)) {
                    output.setNull(row);
                  } else {
                    output.setBoolean(row, test.test(texts.getString(row)));
                  }
                }
              })
          .register(connection);
      return name;
    } catch (SQLException e) {
      throw DuckDbErrors.translate(e);
    }
  }
}
