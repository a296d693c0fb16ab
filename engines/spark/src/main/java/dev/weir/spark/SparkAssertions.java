package dev.weir.spark;

import dev.weir.core.diff.DataAssertions;
import dev.weir.core.diff.DiffOptions;
import org.apache.spark.sql.Dataset;

/**
 * Assertions on data frames for tests, in any framework: each throws an {@link AssertionError} that
 * says what differs.
 */
public final class SparkAssertions {
  private SparkAssertions() {}

  /** The same columns and types, and the same rows in any order, with as many copies. */
  public static void assertSameData(Dataset<?> expected, Dataset<?> actual) {
    assertSameData(expected, actual, DiffOptions.DEFAULT);
  }

  public static void assertSameData(Dataset<?> expected, Dataset<?> actual, DiffOptions options) {
    try (DataFrameChecker check = new DataFrameChecker(expected.sparkSession())) {
      DataAssertions.assertSameData(
          check.engine(), check.table(expected), check.table(actual), options);
    }
  }

  /** The same columns and types, in the same order. Whether they may hold nulls does not count. */
  public static void assertSameSchema(Dataset<?> expected, Dataset<?> actual) {
    DataAssertions.assertSameSchema(
        SparkTypes.schema(expected.schema()), SparkTypes.schema(actual.schema()));
  }

  /** The same columns and types, in any order. */
  public static void assertSameColumns(Dataset<?> expected, Dataset<?> actual) {
    DataAssertions.assertSameColumns(
        SparkTypes.schema(expected.schema()), SparkTypes.schema(actual.schema()));
  }
}
