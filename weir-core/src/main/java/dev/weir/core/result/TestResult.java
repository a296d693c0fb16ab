package dev.weir.core.result;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds the outcome of one of a contract's tests.
 *
 * @param location the file and the line where the test is written
 * @param status passed or failed, or else why it could not be decided
 * @param message what is wrong, or an empty text
 * @param rows null unless the rows differ from those expected
 * @param unexpectedFailures the checks that failed and should not have
 * @param missingFailures the checks that should have failed and did not
 * @param notes what may explain a test that did not pass
 */
public record TestResult(
    String table,
    String name,
    String location,
    Status status,
    String message,
    @Nullable RowDifference rows,
    List<CheckResult> unexpectedFailures,
    List<String> missingFailures,
    List<String> notes) {

  /**
   * Says how a table's rows differ from the expected ones, in the columns that those name.
   *
   * @param matching the number of rows that are as expected
   * @param changed the expected rows that a row of the table comes near
   */
  public record RowDifference(
      List<String> columns,
      long matching,
      List<ChangedRow> changed,
      List<Map<String, @Nullable Object>> missing,
      List<Map<String, @Nullable Object>> unexpected) {}

  /** Pairs an expected row with one that differs from it in these columns. */
  public record ChangedRow(
      Map<String, @Nullable Object> expected,
      Map<String, @Nullable Object> actual,
      List<String> columns) {}
}
