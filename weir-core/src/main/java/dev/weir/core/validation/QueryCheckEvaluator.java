package dev.weir.core.validation;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Rule;
import dev.weir.core.engine.Engine;
import dev.weir.core.plan.Measurements;
import dev.weir.core.plan.Metric;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Sample;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts the rows that a query returns, and fetches the first few. */
final class QueryCheckEvaluator extends CheckEvaluator {
  private final Rule.Query query;
  private final Metric violations;
  private final Metric tableRows;

  QueryCheckEvaluator(Binding binding, Rule.Query query) {
    super(binding);
    this.query = query;
    List<String> names = query.schema().names();
    List<Expr> groups =
        Lists.map(check.by(), by -> Sql.column(by.node().oneOf("column of the query", names)));
    this.violations = new Metric(query.violations(), groups, Sql.COUNT_ROWS);
    this.tableRows = new Metric(scope.whole().rows(), List.of(), Sql.COUNT_ROWS);
  }

  @Override
  List<Metric> metrics() {
    return check.tolerance().mostly() == null
        ? List.of(violations)
        : List.of(violations, tableRows);
  }

  @Override
  CheckResult judge(Measurements measured, Engine engine) {
    long rows = check.tolerance().mostly() == null ? 0 : in(measured, List.of()).count(tableRows);
    List<GroupResult> groups = new ArrayList<>();
    long found = 0;
    for (List<@Nullable Object> group : groups(measured, violations)) {
      long count = in(measured, group).count(violations);
      boolean passed =
          check.tolerance().allows(new RowCounts(Math.max(rows, count), 0, count), check.onFail());
      groups.add(new GroupResult(label(group), passed, null, count));
      found += count;
    }
    if (found == 0) {
      return result(groups, "the query found no rows", null, found, List.of());
    }
    List<Sample> samples =
        engine.rows(Select.from(query.violations()).first(MAX_SAMPLES)).stream()
            .map(row -> new Sample(null, null, shown(query.schema().names(), row.values()), null))
            .toList();
    String finding = inGroups("the query found " + Plural.of(found, "row"), groups);
    return result(groups, finding + againstLimit(groups), null, found, samples);
  }
}
