package dev.weir.core.validation;

import dev.weir.core.Plural;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Rule;
import dev.weir.core.engine.Engine;
import dev.weir.core.plan.Measurements;
import dev.weir.core.plan.Metric;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts the rows that fail a rule, and fetches the first few. */
final class RowCheckEvaluator extends CheckEvaluator {
  final Rule.PerRow rule;
  private final Metric total;
  private final Metric judged;
  private final Metric failed;

  private FailingRowSampler.@Nullable Request request;

  RowCheckEvaluator(Binding binding, Rule.PerRow rule) {
    super(binding);
    this.rule = rule;
    this.total = binding.count(Sql.TRUE);
    this.judged =
        rule.rows().equals(scope.batch().rows())
            ? binding.count(rule.judged())
            : count(Sql.and(rule.included(), rule.judged()));
    this.failed = rule.shortcut() != null ? rule.shortcut() : count(rule.fails());
  }

  /** Fails each new row that agrees with a row of the query in all the columns that they share. */
  static RowCheckEvaluator ofRowsIn(Rule.Query query, Binding binding) {
    Check check = binding.check();
    CheckScope scope = binding.scope();
    List<Operand> shared =
        query.schema().names().stream()
            .filter(name -> scope.batch().schema().has(name))
            .map(scope.batch()::column)
            .toList();
    if (shared.isEmpty() || !check.by().isEmpty()) {
      throw check
          .place()
          .error(
              "to quarantine its rows, the query must return columns of this table that identify"
                  + " them, and the check cannot have 'by'.");
    }
    // A second key makes a null match a null.
    List<Expr> keys = Sql.concat(shared.stream().map(Operand::value).toList(), List.of(Sql.TRUE));
    Expr accepted = Sql.not(Sql.foundIn(keys, query.violations()));
    List<Select.Item> shown = shared.stream().map(Operand::item).toList();
    return new RowCheckEvaluator(
        binding, new Rule.PerRow(scope.batch().rows(), Sql.TRUE, Sql.TRUE, accepted, shown, null));
  }

  private Metric count(Expr condition) {
    return new Metric(rule.rows(), binding.groups(), Sql.countIf(condition));
  }

  @Override
  List<Metric> metrics() {
    return List.of(total, judged, failed);
  }

  @Override
  CheckResult judge(Measurements measured, Engine engine) {
    List<GroupResult> groups = new ArrayList<>();
    RowCounts all = new RowCounts(0, 0, 0);
    for (List<@Nullable Object> group : groups(measured, total)) {
      Rule.Measured values = in(measured, group);
      long count = values.count(total);
      RowCounts rows = new RowCounts(count, count - values.count(judged), values.count(failed));
      boolean passed = check.tolerance().allows(rows, check.onFail());
      groups.add(new GroupResult(label(group), passed, rows, null));
      all = all.plus(rows);
    }
    String finding =
        all.failed() == 0
            ? Plural.of(all.judged(), "row") + " passed"
            : inGroups(all.failures(), groups) + againstLimit(groups);
    if (all.skipped() > 0) {
      finding += "; " + Plural.number(all.skipped()) + " with nothing to judge";
    }
    return result(groups, finding, all, null, request == null ? List.of() : request.samples(scope));
  }

  @Override
  Optional<FailingRowSampler.Request> samplesWanted(Measurements measured) {
    if (measured.has(failed)) {
      long count =
          measured.of(failed).keySet().stream()
              .mapToLong(group -> in(measured, group).count(failed))
              .sum();
      request = new FailingRowSampler.Request(check.name(), rule, count);
    }
    return Optional.ofNullable(request);
  }
}
