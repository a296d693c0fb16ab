package dev.weir.core.validation;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Rule;
import dev.weir.core.engine.Engine;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.plan.Measurements;
import dev.weir.core.plan.Metric;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Sql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Judges a measured value, for each group if there are any. */
final class MeasureCheckEvaluator extends CheckEvaluator {
  private static final int SHOWN_DECIMALS = 12;

  private final Rule.Measure rule;
  private final Metric rows;

  MeasureCheckEvaluator(Binding binding, Rule.Measure rule) {
    super(binding);
    this.rule = rule;
    this.rows = rule.population() != null ? rule.population() : binding.count(Sql.TRUE);
  }

  @Override
  List<Metric> metrics() {
    return Sql.concat(List.of(rows), rule.metrics());
  }

  @Override
  CheckResult judge(Measurements measured, Engine engine) {
    CheckResult result = measure(measured);
    if (!check.type().needsHistory() || result.status() != Status.PASSED) {
      return result;
    }
    String found = result.observed() == null ? "" : result.finding() + "; ";
    String finding = found + "too little history: there is no earlier delivery";
    return result(result.groups(), finding, null, result.observed(), List.of())
        .as(Status.UNDECIDED)
        .repeating(result);
  }

  private CheckResult measure(Measurements measured) {
    boolean isTelling = false;
    List<GroupResult> groups = new ArrayList<>();
    String finding = "";
    boolean quotesValue = false;
    for (List<@Nullable Object> group : groups(measured, rows)) {
      Rule.Observation seen = rule.judge().apply(in(measured, group));
      Object value = Json.observed(seen.value());
      isTelling |= seen.telling() && value != null;
      quotesValue = seen.finding() == null;
      groups.add(new GroupResult(label(group), seen.passed(), null, value));
      finding =
          seen.finding() != null
              ? seen.finding()
              : value == null ? CheckResult.NO_VALUE : "found " + brief(value);
    }
    List<ColumnName> sources = isTelling ? binding.sources().measured() : List.of();
    if (check.by().isEmpty()) {
      return result(groups, finding, null, groups.get(0).observed(), List.of())
          .from(Map.of(CheckResult.OBSERVED, sources))
          .from(Map.of(CheckResult.FINDING, quotesValue ? sources : List.of()));
    }
    // No rows make no group, and must not pass what they would fail without groups.
    if (groups.isEmpty()
        && !check.type().needsHistory()
        && !rule.judge().apply(metric -> null).passed()) {
      return result(groups, "found no rows", null, null, List.of()).as(failure(check));
    }
    long failed = groups.stream().filter(group -> !group.passed()).count();
    return result(groups, GroupResult.summary(failed, groups.size()), null, null, List.of())
        .from(Map.of(CheckResult.OBSERVED, sources));
  }

  private static String brief(Object value) {
    if (value instanceof Double small && Math.abs(small) < 1 && Math.abs(small) > 1e-9) {
      return BigDecimal.valueOf(small).stripTrailingZeros().toPlainString();
    }
    return value instanceof List<?> items
        ? items.isEmpty() ? "no values" : Names.list(items, MeasureCheckEvaluator::member)
        : value instanceof BigDecimal exact && exact.scale() > SHOWN_DECIMALS
            ? "about " + exact.setScale(SHOWN_DECIMALS, RoundingMode.HALF_EVEN).toPlainString()
            : Json.text(value);
  }

  /** Quotes a text whose ends would not show, so that " I" does not read as "I". */
  private static String member(@Nullable Object value) {
    return value instanceof String text && (text.isEmpty() || !text.equals(text.strip()))
        ? "'" + text + "'"
        : Json.text(value);
  }
}
