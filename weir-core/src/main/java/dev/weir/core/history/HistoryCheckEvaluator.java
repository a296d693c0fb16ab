package dev.weir.core.history;

import dev.weir.core.Fingerprint;
import dev.weir.core.Json;
import dev.weir.core.Plural;
import dev.weir.core.builtin.HistoryChecks;
import dev.weir.core.check.Args;
import dev.weir.core.check.Check;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides one {@code anomaly} or {@code change} check, which the gate has only measured. */
public final class HistoryCheckEvaluator {

  /** A group that has had no rows for so many deliveries is no longer expected. */
  private static final int GROUP_MEMORY = 14;

  private final TrackedMetric metric;
  private final CheckResult measured;
  private final List<String> columns;
  private final boolean isHidden;
  private final @Nullable CheckResult source;
  private final Map<String, TrackedMetric.Value> values;
  private final @Nullable CheckResult settled;

  /** Takes {@code unhidden} to measure again a value that the verdict hides as sensitive. */
  public HistoryCheckEvaluator(
      TrackedMetric metric,
      CheckResult measured,
      Verdict verdict,
      Function<Check, CheckResult> unhidden) {
    this.metric = metric;
    this.measured = measured;
    source = metric.resultIn(verdict).orElse(null);
    columns = source == null ? measured.columns() : source.columns();
    isHidden =
        source != null
            && source.hidden().containsKey(CheckResult.OBSERVED)
            && observed(source).anyMatch(Objects::nonNull);
    CheckResult open =
        source != null
                && (isHidden || TrackedMetric.hidesLabels(source))
                && !metric.source().type().judges().readsTables()
            ? withDigestedLabels(unhidden.apply(metric.source()), source.hidden().keySet())
            : source;
    settled = measured.status() != Status.UNDECIDED ? measured : obstacle(source, open);
    values = settled == null ? metric.read(verdict, open) : Map.of();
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
      return unjudged(Status.UNDECIDED, metric.source().name() + " has no result here");
    }
    if (TrackedMetric.hidesLabels(open)) {
      return unjudged(
          Status.INVALID, "its groups are by a sensitive column, so they cannot be told apart");
    }
    if (source.groups().size() >= CheckResult.MOST_GROUPS) {
      String limit = Plural.of(CheckResult.MOST_GROUPS, "group");
      return unjudged(Status.INVALID, "it follows fewer than " + limit);
    }
    return open.stopped()
            || observed(open).anyMatch(seen -> seen != null && !(seen instanceof Number))
        ? unjudged(
            Status.INVALID,
            "the metric is not a number, or comes from sensitive columns of a whole table")
        : null;
  }

  /** Returns the values that later deliveries compare with, by group, if they were measured. */
  public Optional<Map<String, Double>> values() {
    return settled == null ? Optional.of(TrackedMetric.amounts(values)) : Optional.empty();
  }

  /** Judges by the earlier measurements, the oldest first. A failure gets the status given. */
  public CheckResult judge(LocalDate day, List<RecordedMetric> earlier, Status failure) {
    if (settled != null) {
      return settled;
    }
    if (!counts(day)) {
      return unjudged(Status.UNDECIDED, "not judged: the contract leaves out its day");
    }
    List<RecordedMetric> history =
        earlier.stream().filter(each -> counts(LocalDate.parse(each.day()))).toList();
    HistoryBaseline baseline = new HistoryBaseline(metric, day);
    return metric.source().by().isEmpty()
        ? whole(baseline, history, failure)
        : byGroup(baseline, history, failure);
  }

  private boolean counts(LocalDate day) {
    Args args = metric.check().args();
    return !args.get(HistoryChecks.EXCEPT).contains(day)
        && args.get(HistoryChecks.SINCE).filter(day::isBefore).isEmpty();
  }

  private CheckResult whole(
      HistoryBaseline baseline, List<RecordedMetric> history, Status failure) {
    TrackedMetric.Value now = values.get(TrackedMetric.WHOLE);
    if (now == null) {
      return unjudged(Status.UNDECIDED, CheckResult.NO_VALUE);
    }
    List<MetricPoint> past = series(TrackedMetric.WHOLE, history);
    String found = isHidden ? "" : "found " + spell(now.amount(), now) + "; ";
    ExpectedRange range = baseline.range(past, now).orElse(null);
    if (range == null) {
      return result(Status.UNDECIDED, found + baseline.shortfall(past), shown(now), List.of());
    }
    Status status = range.contains(now.amount()) ? Status.PASSED : failure;
    return result(status, found + expectation(range, now), shown(now), List.of());
  }

  private CheckResult byGroup(
      HistoryBaseline baseline, List<RecordedMetric> history, Status failure) {
    Map<String, TrackedMetric.Value> all = new LinkedHashMap<>(values);
    if (metric.isCount()) {
      history.stream()
          .skip(Math.max(0, history.size() - GROUP_MEMORY))
          .flatMap(each -> each.values().keySet().stream())
          .forEach(group -> all.putIfAbsent(group, new TrackedMetric.Value(0, 0)));
    }
    List<GroupResult> judged = new ArrayList<>();
    all.forEach(
        (group, now) ->
            baseline
                .range(series(group, history), now)
                .map(range -> range.contains(now.amount()))
                .ifPresent(ok -> judged.add(new GroupResult(label(group), ok, null, shown(now)))));
    judged.sort(Comparator.comparing(GroupResult::passed));
    long failed = judged.stream().filter(group -> !group.passed()).count();
    int undecided = all.size() - judged.size();
    String finding =
        GroupResult.summary(failed, failed == 0 ? judged.size() : all.size())
            + (undecided == 0 ? "" : "; too little history for " + Plural.number(undecided));
    Status otherwise = undecided > 0 || history.isEmpty() ? Status.UNDECIDED : Status.PASSED;
    return result(failed > 0 ? failure : otherwise, finding, null, judged);
  }

  /** Returns a group's values, starting with the first delivery that had the group. */
  private List<MetricPoint> series(String group, List<RecordedMetric> history) {
    boolean absenceIsZero = metric.isCount() && !group.equals(TrackedMetric.WHOLE);
    List<MetricPoint> series = new ArrayList<>();
    for (RecordedMetric each : history) {
      if (each.values().containsKey(group) || (absenceIsZero && !series.isEmpty())) {
        double value = each.values().getOrDefault(group, 0.0);
        series.add(new MetricPoint(LocalDate.parse(each.day()), value));
      }
    }
    return series;
  }

  private static Map<String, @Nullable Object> label(String group) {
    Map<String, @Nullable Object> label = new LinkedHashMap<>();
    Node stored = JsonConfigParser.parse(group, "the catalog");
    stored.members().forEach((column, value) -> label.put(column, value.plain()));
    return label;
  }

  private String expectation(ExpectedRange range, TrackedMetric.Value now) {
    if (isHidden) {
      String side = now.amount() < range.low() ? "below" : "above";
      String place = range.contains(now.amount()) ? "within" : side;
      return "it is " + place + " what was expected " + range.basis();
    }
    boolean isNeverNegative = metric.isCount() || now.rows() > 0;
    boolean hasLow = range.low() > (isNeverNegative ? 0 : Double.NEGATIVE_INFINITY);
    boolean hasHigh = range.high() < (now.rows() > 0 ? 1 : Double.POSITIVE_INFINITY);
    String low = hasLow ? spell(metric.isCount() ? Math.ceil(range.low()) : range.low(), now) : "";
    String high =
        hasHigh ? spell(metric.isCount() ? Math.floor(range.high()) : range.high(), now) : "";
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
    return isHidden
        ? Sample.HIDDEN
        : metric.isCount() ? (Object) Math.round(value.amount()) : (Object) value.amount();
  }

  private CheckResult unjudged(Status status, String finding) {
    return result(status, finding, null, List.of());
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
            .under(measured.version())
            .noting(measured.waiver());
    if (source == null) {
      return result;
    }
    Map<String, List<ColumnName>> sources = new HashMap<>(source.knownSources());
    // A finding on a hidden value says only whether that was above or below.
    sources.put(
        CheckResult.FINDING,
        isHidden || observed == null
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
