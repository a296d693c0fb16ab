package dev.weir.core.validation;

import dev.weir.core.Json;
import dev.weir.core.Plural;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Rule;
import dev.weir.core.engine.Engine;
import dev.weir.core.plan.Measurements;
import dev.weir.core.plan.Metric;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Status;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes one bound check to its result: it asks for metrics, and then judges them. */
abstract class CheckEvaluator {
  static final int MAX_SAMPLES = 20;

  final Check check;
  final CheckScope scope;
  final Binding binding;

  CheckEvaluator(Binding binding) {
    this.check = binding.check();
    this.scope = binding.scope();
    this.binding = binding;
  }

  static CheckEvaluator of(Binding binding) {
    Rule rule = binding.rule();
    if (rule instanceof Rule.PerRow perRow) {
      return new RowCheckEvaluator(binding, perRow);
    }
    if (rule instanceof Rule.Query query) {
      return binding.check().onFail() == OnFail.QUARANTINE
          ? RowCheckEvaluator.ofRowsIn(query, binding)
          : new QueryCheckEvaluator(binding, query);
    }
    return new MeasureCheckEvaluator(binding, (Rule.Measure) rule);
  }

  /** Says which failing rows to fetch before {@link #judge}. */
  Optional<FailingRowSampler.Request> samplesWanted(Measurements measured) {
    return Optional.empty();
  }

  abstract List<Metric> metrics();

  abstract CheckResult judge(Measurements measured, Engine engine);

  static Rule.Measured in(Measurements measured, List<@Nullable Object> group) {
    return metric -> measured.of(metric).get(group);
  }

  /** Returns the groups in which a count is not zero. Without {@code by}, all rows are one. */
  List<List<@Nullable Object>> groups(Measurements measured, Metric count) {
    return measured.of(count).keySet().stream()
        .filter(group -> check.by().isEmpty() || in(measured, group).count(count) > 0)
        .toList();
  }

  Map<String, @Nullable Object> label(List<@Nullable Object> group) {
    return shown(check.by().stream().map(Ref.Column::name).toList(), group);
  }

  static Map<String, @Nullable Object> shown(List<String> names, List<@Nullable Object> values) {
    Map<String, @Nullable Object> shown = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      shown.put(names.get(i), Sample.shortened(Json.observed(values.get(i))));
    }
    return shown;
  }

  /** Adds how many groups failed to a finding. */
  String inGroups(String finding, List<GroupResult> groups) {
    long failed = groups.stream().filter(group -> !group.passed()).count();
    return check.by().isEmpty() || failed == 0
        ? finding
        : finding + " in " + Plural.of(failed, "group");
  }

  CheckResult result(
      List<GroupResult> groups,
      String finding,
      @Nullable RowCounts rows,
      @Nullable Object observed,
      List<Sample> samples) {
    boolean passed = groups.stream().allMatch(GroupResult::passed);
    boolean hasFailures = rows != null && rows.failed() > 0;
    Status status =
        !passed ? failure(check) : hasFailures ? check.onFail().tolerated() : Status.PASSED;
    List<GroupResult> kept =
        check.by().isEmpty()
            ? List.of()
            : groups.stream()
                .sorted(Comparator.comparing(GroupResult::passed))
                .limit(CheckResult.MOST_GROUPS)
                .toList();
    return check.result(status, finding, rows, observed, samples, kept);
  }

  static Status failure(Check check) {
    return check.onFail() == OnFail.WARN ? Status.WARNED : Status.FAILED;
  }

  /** Ends a finding with the limit that its failures kept or broke. */
  String againstLimit(List<GroupResult> groups) {
    String limit = check.tolerance().describe(check.onFail());
    boolean passed = groups.stream().allMatch(GroupResult::passed);
    return limit.isEmpty() || (passed && !check.tolerance().isGiven())
        ? ""
        : (passed ? ", within " : ", beyond ") + limit;
  }
}
