package dev.weir.core.diff;

import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asserts, in any test framework, that data is the same. A failure says what differs. */
public final class DataAssertions {
  private DataAssertions() {}

  /** Asserts the same columns and types, and the same rows in any order with as many copies. */
  public static void assertSameData(Engine engine, Dataset expected, Dataset actual) {
    assertSameData(engine, expected, actual, DiffOptions.DEFAULT);
  }

  public static void assertSameData(
      Engine engine, Dataset expected, Dataset actual, DiffOptions options) {
    assertSame(
        Diff.of(engine, DiffSide.of("expected", expected), DiffSide.of("actual", actual), options));
  }

  public static void assertSame(Difference difference) {
    if (!difference.same()) {
      throw failure(DiffLines.of(difference).stream().map(DiffLines.Line::text));
    }
  }

  /** Asserts the same columns and types, in the same order. */
  public static void assertSameSchema(Schema expected, Schema actual) {
    assertSameColumns(expected, actual);
    if (!expected.names().equals(actual.names())) {
      throw failure(
          Stream.of(
              "The columns are in another order.",
              "expected: " + String.join(", ", expected.names()),
              "actual:   " + String.join(", ", actual.names())));
    }
  }

  /** Asserts the same columns and types, in any order. */
  public static void assertSameColumns(Schema expected, Schema actual) {
    List<Difference.ColumnChange> changes =
        AlignedSides.changes(side(expected), side(actual), Set.of(), Set.of());
    if (!changes.isEmpty()) {
      throw failure(
          Stream.concat(
              Stream.of("The columns differ from those expected."),
              changes.stream().map(change -> DiffLines.line(change).text())));
    }
  }

  private static DiffSide side(Schema schema) {
    return DiffSide.of("", new Dataset(new Relation.Empty(schema), schema));
  }

  private static AssertionError failure(Stream<String> lines) {
    return new AssertionError(lines.collect(Collectors.joining("\n")));
  }
}
