package dev.weir.spark;

import static java.util.Objects.requireNonNull;

import dev.weir.core.sql.Position;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.TextTest;
import dev.weir.core.sql.TimeParser;
import dev.weir.core.sql.TimePattern;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Lets SQL call Java on the executors. Each method returns the name of a function. */
final class SparkFunctions {
  private final SparkSession spark;
  private final Map<Object, String> names = new HashMap<>();

  SparkFunctions(SparkSession spark) {
    this.spark = spark;
  }

  String test(TextTest test) {
    return named(test, DataTypes.BooleanType, () -> onText(test.compile()::test));
  }

  String apply(TextFunction function) {
    TaskPayload packed = TaskPayload.of(function);
    return named(
        function, DataTypes.StringType, () -> onText(((TextFunction) packed.open())::apply));
  }

  /** The function turns text into microseconds since 1970. */
  String parseTime(TimePattern pattern) {
    TaskPayload packed = TaskPayload.of(pattern);
    return named(
        pattern,
        DataTypes.LongType,
        () -> onText(new TimeParser(((TimePattern) packed.open()).parts())::micros));
  }

  String text() {
    return named(
        "text",
        DataTypes.StringType,
        () -> value -> ValueFormatter.text(requireNonNull(SparkValues.of(value))));
  }

  String json() {
    return named(
        "json", DataTypes.StringType, () -> value -> ValueFormatter.json(SparkValues.of(value)));
  }

  /** Lowers one letter at a time. Spark's own lower looks at neighbours, and may add a mark. */
  String lower() {
    return named("lower", DataTypes.StringType, () -> onText(SparkFunctions::lowerCase));
  }

  private static String lowerCase(String text) {
    int[] letters = text.codePoints().map(Character::toLowerCase).toArray();
    return new String(letters, 0, letters.length);
  }

  private static Function<Object, @Nullable Object> onText(
      Function<String, @Nullable Object> function) {
    return value -> function.apply((String) value);
  }

  private synchronized String named(Object key, DataType result, Factory factory) {
    return names.computeIfAbsent(
        key,
        unused -> {
          String name = Position.RESERVED_PREFIX + "function" + names.size();
          spark.udf().register(name, new LazyUdf(factory), result);
          return name;
        });
  }

  private interface Factory extends Serializable {
    Function<Object, @Nullable Object> make();
  }

  /** Builds its function on the executor, because a compiled pattern or schema cannot travel. */
  private static final class LazyUdf implements UDF1<Object, Object> {
    private final Factory factory;
    private transient @Nullable Function<Object, @Nullable Object> function;

    LazyUdf(Factory factory) {
      this.factory = factory;
    }

    @Override
    public @Nullable Object call(@Nullable Object value) {
      if (function == null) {
        function = factory.make();
      }
      return value == null ? null : function.apply(value);
    }
  }
}
