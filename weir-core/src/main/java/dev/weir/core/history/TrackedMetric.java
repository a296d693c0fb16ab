package dev.weir.core.history;

import dev.weir.core.Fingerprint;
import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.builtin.HistoryChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Ref;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads from a verdict the metric that a history check follows.
 *
 * @param source the check whose result has the metric
 */
public record TrackedMetric(Check check, Check source) {
  /** This is the key of a value that belongs to no group. */
  static final String WHOLE = "";

  /** This is the least relative noise of a value such as a mean, which is no count or share. */
  private static final double LEAST_NOISE = 0.005;

  private static final double LEAST_COUNT_NOISE = 0.75;

  /**
   * Holds one value of the metric.
   *
   * @param rows the number of rows that it is a share of, or 0 if it is no share
   */
  record Value(double amount, long rows) {}

  public static TrackedMetric of(Check check, Contract contract) {
    return new TrackedMetric(check, HistoryChecks.source(check, contract.checks()));
  }

  /** Returns an id that changes with what is measured, but not with a check's name or bounds. */
  public String id() {
    return Fingerprint.of(
        List.of(
            source.type().judges().isOneValue() ? kind() : source.sentence(),
            Lists.map(source.refs(Ref.class), Ref::toString),
            check.args().get(HistoryChecks.DAY).map(Node::text).orElse("")));
  }

  private String kind() {
    return source.equals(check)
        ? check.args().get(HistoryChecks.METRIC).text()
        : source.type().name();
  }

  private boolean isOfVerdict() {
    return kind().equals(HistoryChecks.QUARANTINE_RATE)
        || (kind().equals(HistoryChecks.ROW_COUNT)
            && source.where() == null
            && source.by().isEmpty());
  }

  /** Tells whether the metric counts failures, so that more is worse. */
  boolean isOfFailures() {
    return !source.type().judges().isOneValue() || kind().equals(HistoryChecks.QUARANTINE_RATE);
  }

  /** Tells whether the metric is a count, so that a group without rows has the value 0. */
  boolean isCount() {
    return kind().equals(HistoryChecks.ROW_COUNT)
        || kind().equals("distinct_count")
        || source.type().judges() == CheckType.Judges.QUERY;
  }

  double noise(double expected, long rows) {
    if (rows > 0) {
      double share = Math.max(0, Math.min(1, expected));
      return Math.sqrt((share * (1 - share) + 1.0 / rows) / rows);
    }
    return Math.max(isCount() ? LEAST_COUNT_NOISE : 0, LEAST_NOISE * Math.abs(expected));
  }

  Optional<CheckResult> resultIn(Verdict verdict) {
    return Lists.find(verdict.checks(), result -> result.name().equals(source.name()));
  }

  public boolean isInEarlierVerdicts() {
    return (isOfVerdict() || !source.equals(check))
        && check.args().get(HistoryChecks.DAY).isEmpty();
  }

  /** Reads the metric, by group, from a verdict that is older than this check. */
  public Map<String, Double> recalled(Verdict earlier) {
    // Old results have no version, so the sentence is all that says which rule they judged.
    CheckResult result =
        resultIn(earlier)
            .filter(found -> !source.equals(check) && found.rule().equals(source.sentence()))
            .filter(found -> !hidesLabels(found))
            .orElse(null);
    return amounts(read(earlier, result));
  }

  /** Reads the metric by group, and leaves out the groups that have no number. */
  Map<String, Value> read(Verdict verdict, @Nullable CheckResult result) {
    Map<String, Value> values = new LinkedHashMap<>();
    long quarantined = verdict.rejected() - verdict.waiting();
    long rows = verdict.delivered() - quarantined;
    if (isOfVerdict() && verdict.isCounted()) {
      values.put(
          WHOLE,
          isCount()
              ? new Value((double) rows, 0)
              : share(new RowCounts(verdict.delivered(), 0, quarantined)));
    } else if (result != null && source.by().isEmpty()) {
      value(result.rows(), result.observed(), rows).ifPresent(value -> values.put(WHOLE, value));
    } else if (result != null) {
      for (GroupResult group : result.groups()) {
        value(group.rows(), group.observed(), rows / result.groups().size())
            .ifPresent(value -> values.put(Json.compact(group.key()), value));
      }
    }
    return values;
  }

  private Optional<Value> value(@Nullable RowCounts counts, @Nullable Object observed, long rows) {
    if (counts != null) {
      return counts.judged() == 0 ? Optional.empty() : Optional.of(share(counts));
    }
    return observed instanceof Number number && Double.isFinite(number.doubleValue())
        ? Optional.of(
            new Value(number.doubleValue(), kind().equals("present_share") ? Math.max(1, rows) : 0))
        : Optional.empty();
  }

  private static Value share(RowCounts counts) {
    long judged = Math.max(1, counts.judged());
    return new Value((double) counts.failed() / judged, judged);
  }

  /** Tells whether a group's label is hidden. Format 1 of the lake kept only the placeholder. */
  static boolean hidesLabels(CheckResult result) {
    return result.groups().stream()
        .flatMap(group -> group.key().entrySet().stream())
        .filter(label -> result.sources() == null || result.hidden().containsKey(label.getKey()))
        .anyMatch(label -> Sample.HIDDEN.equals(label.getValue()));
  }

  static Map<String, Double> amounts(Map<String, Value> values) {
    Map<String, Double> amounts = new LinkedHashMap<>();
    values.forEach((group, value) -> amounts.put(group, value.amount()));
    return amounts;
  }
}
