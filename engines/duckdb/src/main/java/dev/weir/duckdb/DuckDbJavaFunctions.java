package dev.weir.duckdb;

import static java.util.Objects.requireNonNull;

import dev.weir.core.engine.ColumnScanner;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.TextTest;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunction;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.jspecify.annotations.Nullable;

/** Lets SQL call Java. DuckDB calls these functions on its own threads, a vector at a time. */
final class DuckDbJavaFunctions {
  private static final String SINK = Position.RESERVED_PREFIX + "sink";

  private final DuckDbConnectionPool connections;
  private final Map<Object, String> names = new HashMap<>();
  // DuckDB never drops a function, so one function serves each sink in turn.
  private ColumnScanner.@Nullable LongSink sink;
  private long[] longs = new long[0];

  DuckDbJavaFunctions(DuckDbConnectionPool connections) {
    this.connections = connections;
  }

  synchronized String nameOf(TextTest test) {
    return names.computeIfAbsent(
        test, unused -> onText(DuckDBColumnType.BOOLEAN, test.compile()::test));
  }

  synchronized String nameOf(TextFunction function) {
    return names.computeIfAbsent(
        function, unused -> onText(DuckDBColumnType.VARCHAR, function::apply));
  }

  private String onText(DuckDBColumnType type, Function<String, @Nullable Object> function) {
    return register(
        Position.RESERVED_PREFIX + "function" + names.size(),
        DuckDBColumnType.VARCHAR,
        type,
        (input, output) -> {
          DuckDBReadableVector texts = input.vector(0);
          for (long row = 0; row < texts.rowCount(); row++) {
            Object result = texts.isNull(row) ? null : function.apply(texts.getString(row));
            if (result == null) {
              output.setNull(row);
            } else if (result instanceof Boolean truth) {
              output.setBoolean(row, truth);
            } else {
              output.setString(row, (String) result);
            }
          }
        });
  }

  /** Returns the name of a function that hands each bigint to the sink. Its result is unused. */
  synchronized String nameOf(ColumnScanner.LongSink newSink) {
    boolean isFirst = sink == null;
    sink = newSink;
    return isFirst
        ? register(
            SINK,
            DuckDBColumnType.BIGINT,
            DuckDBColumnType.BOOLEAN,
            (input, output) -> drain(input.vector(0)))
        : SINK;
  }

  private synchronized void drain(DuckDBReadableVector vector) {
    int count = (int) vector.rowCount();
    longs = longs.length < count ? new long[count] : longs;
    for (int i = 0; i < count; i++) {
      longs[i] = vector.getLong(i);
    }
    requireNonNull(sink).accept(longs, count);
  }

  private String register(
      String name,
      DuckDBColumnType parameter,
      DuckDBColumnType result,
      DuckDBScalarFunction function) {
    return connections.use(
        connection -> {
          try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
            builder
                .withName(name)
                .withParameter(parameter)
                .withReturnType(result)
                .withVectorizedFunction(function);
            // Unless it is volatile, a function is called once for a constant or a dictionary
            // entry.
            (name.equals(SINK) ? builder.withVolatile() : builder).register(connection);
            return name;
          }
        });
  }
}
