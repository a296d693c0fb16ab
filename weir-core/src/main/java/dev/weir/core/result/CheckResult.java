package dev.weir.core.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one check on one batch. It holds no sensitive value.
 *
 * @param name unique within its table
 * @param check the kind of check, such as {@code between}
 * @param rule what was expected, as a sentence without a full stop
 * @param finding what was found, in the same form
 * @param rows null unless the check judges single rows
 * @param observed the measured value, in a form that JSON can hold
 * @param groups under {@code by}, failed ones first
 * @param stopped whether an error, such as a missing column, came before any count or value
 * @param version of the check's logic; null for a test that every batch gets
 * @param violations null unless it is a named rule whose violations were published
 */
public record CheckResult(
    String name,
    String check,
    List<String> columns,
    String rule,
    @Nullable String description,
    Status status,
    String finding,
    @Nullable RowCounts rows,
    @Nullable Object observed,
    List<Sample> samples,
    List<GroupResult> groups,
    boolean stopped,
    @Nullable String version,
    @Nullable Trend violations) {

  /** The outcome of a check that ran to its end. */
  public CheckResult(
      String name,
      String check,
      List<String> columns,
      String rule,
      @Nullable String description,
      Status status,
      String finding,
      @Nullable RowCounts rows,
      @Nullable Object observed,
      List<Sample> samples,
      List<GroupResult> groups) {
    this(
        name,
        check,
        columns,
        rule,
        description,
        status,
        finding,
        rows,
        observed,
        samples,
        groups,
        false,
        null,
        null);
  }

  /** How many groups a result lists. */
  public static final int MOST_GROUPS = 1_000;

  /** The finding for, say, the mean of no rows. */
  public static final String NO_VALUE = "there is no value to measure";

  /**
   * The outcome of a test that every batch gets, such as whether its columns are the contract's.
   */
  public static CheckResult builtIn(String name, String rule, Status status, String finding) {
    return new CheckResult(
        name, name, List.of(), rule, null, status, finding, null, null, List.of(), List.of());
  }

  /** How many rows failed, or a query found; 0 for a measure. */
  public long failedRows() {
    if (rows != null) {
      return rows.failed();
    }
    return !samples.isEmpty() && observed instanceof Number found ? found.longValue() : 0;
  }

  /** The share of rows that failed, or else the measured value if that is a finite number. */
  public @Nullable Double metric() {
    if (rows != null) {
      return rows.judged() == 0 ? null : (double) rows.failed() / rows.judged();
    }
    return observed instanceof Number number && Double.isFinite(number.doubleValue())
        ? number.doubleValue()
        : null;
  }

  public CheckResult as(Status other) {
    return with(other, samples, version, violations);
  }

  public CheckResult under(@Nullable String ruleVersion) {
    return with(status, samples, ruleVersion, violations);
  }

  public CheckResult with(Trend trend) {
    return with(status, samples, version, trend);
  }

  public CheckResult with(List<Sample> others) {
    return with(status, others, version, violations);
  }

  private CheckResult with(
      Status other, List<Sample> shown, @Nullable String ruleVersion, @Nullable Trend trend) {
    return new CheckResult(
        name,
        check,
        columns,
        rule,
        description,
        other,
        finding,
        rows,
        observed,
        shown,
        groups,
        stopped,
        ruleVersion,
        trend);
  }
}
