package dev.weir.core.history;

import dev.weir.core.Fingerprint;
import dev.weir.core.Json;
import dev.weir.core.Plural;
import dev.weir.core.builtin.HistoryChecks;
import dev.weir.core.check.Args;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides one {@code anomaly} or {@code change} check, which the gate has only measured. */
public final class HistoryCheckEvaluator {
  /** A result lists no more. */
  private static final int MOST_GROUPS = 1_000;

  /** A group that has had no rows for so many deliveries is no longer expected. */
  private static final int GROUP_MEMORY = 14;

  private final TrackedMetric gauge;
  private final CheckResult measured;
  private final List<String> columns;
  private final boolean isSecret;
  private final @Nullable CheckResult source;
  private final Map<String, TrackedMetric.Value> values;
  private final @Nullable CheckResult settled;

  /** With {@code unhidden}, it measures again a value that the verdict hides as sensitive. */
  public HistoryCheckEvaluator(
      TrackedMetric gauge,
      CheckResult measured,
      Verdict verdict,
      Function<Check, CheckResult> unhidden) {
    this.gauge = gauge;
    this.measured = measured;
    source = gauge.resultIn(verdict).orElse(null);
    columns = source == null ? measured.columns() : source.columns();
    isSecret = source != null && observed(source).anyMatch(Sample.HIDDEN::equals);
    CheckType.Judges judges = gauge.source().type().judges();
    CheckResult open =
        source != null
                && (isSecret || TrackedMetric.hidesLabels(source))
                && judges != CheckType.Judges.QUERY
                && judges != CheckType.Judges.RECONCILIATION
            ? withDigestedLabels(unhidden.apply(gauge.source()), source.hidden().keySet())
            : source;
    settled = measured.status() != Status.UNDECIDED ? measured : obstacle(source, open);
    values = settled == null ? gauge.read(verdict, open) : Map.of();
  }

  /** The catalog keeps each group's label, so a hidden one is kept as its fingerprint. */
  private static CheckResult withDigestedLabels(CheckResult open, Set<String> hidden) {
    List<GroupResult> groups = new ArrayList<>();
    for (GroupResult group : open.groups()) {
      Map<String, @Nullable Object> key = new LinkedHashMap<>(group.key());
      key.replaceAll(
          (column, value) -> hidden.contains(column) ? Fingerprint.of(Json.text(value)) : value);
      groups.add(new GroupResult(key, group.passed(), group.rows(), group.observed()));
    }
    return open.withGroups(groups);
  }

  private static Stream<@Nullable Object> observed(CheckResult result) {
    return Stream.concat(
        Stream.of(result.observed()), result.groups().stream().map(GroupResult::observed));
  }

  private @Nullable CheckResult obstacle(@Nullable CheckResult source, @Nullable CheckResult open) {
    if (source == null || open == null || source.stopped()) {
      return result(
          Status.UNDECIDED, gauge.source().name() + " has no result here", null, List.of());
    }
    String cause =
        TrackedMetric.hidesLabels(open)
            ? "its groups are by a sensitive column, so they cannot be told apart"
            : source.groups().size() >= MOST_GROUPS
                ? "it follows fewer than " + Plural.of(MOST_GROUPS, "group")
                : open.stopped()
                        || observed(open)
                            .anyMatch(value -> value != null && !(value instanceof Number))
                    ? "the metric is not a number, or comes from sensitive columns of a whole table"
                    : null;
    return cause == null ? null : result(Status.INVALID, cause, null, List.of());
  }

  /** What later deliveries compare with, by group; empty if it could not be measured. */
  public Optional<Map<String, Double>> values() {
    return settled == null ? Optional.of(TrackedMetric.amounts(values)) : Optional.empty();
  }

  /** Takes the measurements that came before, the oldest first, and the status of a failure. */
  public CheckResult judge(LocalDate day, List<RecordedMetric> earlier, Status failure) {
    if (settled != null) {
      return settled;
    }
    if (!counts(day)) {
      return result(
          Status.UNDECIDED, "not judged: the contract leaves out its day", null, List.of());
    }
    List<RecordedMetric> history =
        earlier.stream().filter(each -> counts(LocalDate.parse(each.day()))).toList();
    HistoryBaseline norm = new HistoryBaseline(gauge, day);
    return gauge.source().by().isEmpty()
        ? whole(norm, history, failure)
        : byGroup(norm, history, failure);
  }

  private boolean counts(LocalDate day) {
    Args args = gauge.check().args();
    return !args.get(HistoryChecks.EXCEPT).contains(day)
        && args.get(HistoryChecks.SINCE).filter(day::isBefore).isEmpty();
  }

  private CheckResult whole(HistoryBaseline norm, List<RecordedMetric> history, Status failure) {
    TrackedMetric.Value now = values.get(TrackedMetric.WHOLE);
    if (now == null) {
      return result(Status.UNDECIDED, CheckResult.NO_VALUE, null, List.of());
    }
    List<MetricPoint> past = series(TrackedMetric.WHOLE, history);
    String found = isSecret ? "" : "found " + spell(now.amount(), now) + "; ";
    return norm.range(past, now)
        .map(
            range ->
                result(
                    range.contains(now.amount()) ? Status.PASSED : failure,
                    found + expectation(range, now),
                    shown(now),
                    List.of()))
        .orElseGet(
            () -> result(Status.UNDECIDED, found + norm.shortfall(past), shown(now), List.of()));
  }

  private CheckResult byGroup(HistoryBaseline norm, List<RecordedMetric> history, Status failure) {
    Map<String, TrackedMetric.Value> all = new LinkedHashMap<>(values);
    if (gauge.isTally()) {
      history.stream()
          .skip(Math.max(0, history.size() - GROUP_MEMORY))
          .forEach(
              each ->
                  each.values()
                      .keySet()
                      .forEach(group -> all.putIfAbsent(group, new TrackedMetric.Value(0, 0))));
    }
    List<GroupResult> judged = new ArrayList<>();
    all.forEach(
        (group, now) ->
            norm.range(series(group, history), now)
                .ifPresent(
                    range ->
                        judged.add(
                            new GroupResult(
                                label(group), range.contains(now.amount()), null, shown(now)))));
    judged.sort(Comparator.comparing(GroupResult::passed));
    long failed = judged.stream().filter(group -> !group.passed()).count();
    int undecided = all.size() - judged.size();
    String finding =
        (failed == 0
                ? Plural.of(judged.size(), "group") + " passed"
                : Plural.number(failed) + " of " + Plural.of(all.size(), "group") + " failed")
            + (undecided == 0 ? "" : "; too little history for " + Plural.number(undecided));
    return result(
        failed > 0
            ? failure
            : undecided > 0 || history.isEmpty() ? Status.UNDECIDED : Status.PASSED,
        finding,
        null,
        judged);
  }

  /** A group's values from its first on. */
  private List<MetricPoint> series(String group, List<RecordedMetric> history) {
    return history.stream()
        .dropWhile(each -> !each.values().containsKey(group))
        .filter(
            each ->
                each.values().containsKey(group)
                    || (gauge.isTally() && !group.equals(TrackedMetric.WHOLE)))
        .map(
            each ->
                new MetricPoint(
                    LocalDate.parse(each.day()), each.values().getOrDefault(group, 0.0)))
        .toList();
  }

  private static Map<String, @Nullable Object> label(String group) {
    Map<String, @Nullable Object> label = new LinkedHashMap<>();
    JsonConfigParser.parse(group, "the catalog")
        .entries()
        .forEach(entry -> label.put(entry.key().text(), entry.value().plain()));
    return label;
  }

  private String expectation(ExpectedRange range, TrackedMetric.Value now) {
    if (isSecret) {
      return "it is "
          + (range.contains(now.amount())
              ? "within"
              : now.amount() < range.low() ? "below" : "above")
          + " what was expected "
          + range.basis();
    }
    boolean isNeverNegative = gauge.isTally() || now.rows() > 0;
    boolean hasLow = range.low() > (isNeverNegative ? 0 : Double.NEGATIVE_INFINITY);
    boolean hasHigh = range.high() < (now.rows() > 0 ? 1 : Double.POSITIVE_INFINITY);
    String low = hasLow ? spell(gauge.isTally() ? Math.ceil(range.low()) : range.low(), now) : "";
    String high =
        hasHigh ? spell(gauge.isTally() ? Math.floor(range.high()) : range.high(), now) : "";
    return "expected "
        + (hasLow && hasHigh
            ? low + " to " + high
            : hasLow ? "at least " + low : hasHigh ? "at most " + high : "any value")
        + " "
        + range.basis();
  }

  private static String spell(double amount, TrackedMetric.Value kind) {
    return kind.rows() > 0 ? Plural.about(amount * 100) + "%" : Plural.about(amount);
  }

  private Object shown(TrackedMetric.Value value) {
    return isSecret
        ? Sample.HIDDEN
        : gauge.isTally() ? (Object) Math.round(value.amount()) : (Object) value.amount();
  }

  private CheckResult result(
      Status status, String finding, @Nullable Object observed, List<GroupResult> groups) {
    CheckResult result =
        new CheckResult(
                measured.name(),
                measured.check(),
                columns,
                measured.rule(),
                measured.description(),
                status,
                finding,
                null,
                observed,
                List.of(),
                groups)
            .under(measured.version());
    if (source == null) {
      return result;
    }
    Map<String, List<ColumnName>> sources = new HashMap<>(source.knownSources());
    // A finding on a hidden value says only whether that was above or below.
    sources.put(
        CheckResult.FINDING,
        isSecret || observed == null
            ? List.of()
            : sources.getOrDefault(CheckResult.OBSERVED, List.of()));
    sources
        .keySet()
        .retainAll(Sql.concat(result.labels(), List.of(CheckResult.OBSERVED, CheckResult.FINDING)));
    Map<String, String> reasons = new LinkedHashMap<>(source.hidden());
    reasons.keySet().retainAll(Sql.concat(result.labels(), List.of(CheckResult.OBSERVED)));
    return result.from(sources).hiding(reasons);
  }
}
