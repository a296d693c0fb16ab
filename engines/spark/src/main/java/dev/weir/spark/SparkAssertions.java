package dev.weir.spark;

import dev.weir.core.diff.DataAssertions;
import dev.weir.core.diff.DiffOptions;
import org.apache.spark.sql.Dataset;

/**
 * Compares data frames in tests. In any framework, each method throws an {@link AssertionError}
 * that says what differs.
 */
public final class SparkAssertions {
  private SparkAssertions() {}

  /** Asserts equal columns and types, and the same rows in any order, with as many copies. */
  public static void assertSameData(Dataset<?> expected, Dataset<?> actual) {
    assertSameData(expected, actual, DiffOptions.DEFAULT);
  }

  public static void assertSameData(Dataset<?> expected, Dataset<?> actual, DiffOptions options) {
    try (DataFrameChecker check = new DataFrameChecker(expected.sparkSession())) {
      DataAssertions.assertSameData(
          check.engine(), check.table(expected), check.table(actual), options);
    }
  }

  /** Asserts equal columns and types, in the same order. Nullability does not count. */
  public static void assertSameSchema(Dataset<?> expected, Dataset<?> actual) {
    DataAssertions.assertSameSchema(
        SparkTypes.schema(expected.schema()), SparkTypes.schema(actual.schema()));
  }

  /** Asserts equal columns and types, in any order. */
  public static void assertSameColumns(Dataset<?> expected, Dataset<?> actual) {
    DataAssertions.assertSameColumns(
        SparkTypes.schema(expected.schema()), SparkTypes.schema(actual.schema()));
  }
}
