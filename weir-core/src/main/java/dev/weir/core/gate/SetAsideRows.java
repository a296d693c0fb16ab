package dev.weir.core.gate;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Rule;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import dev.weir.core.validation.Validator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Collects the records of a batch that broke rules, by {@link Position}, each with its {@link
 * RecordErrors}.
 */
final class SetAsideRows {

  private final List<Relation> rounds = new ArrayList<>();
  private long count;

  /** Adds the rows that fail, which must not be here yet. */
  void add(List<Validator.Judged> failed, CheckScope scope, EngineSession session) {
    Map<Relation, List<RecordErrors.Cause>> byRows = new LinkedHashMap<>();
    for (Validator.Judged judged : failed) {
      Rule.PerRow rule = requireNonNull(judged.rule());
      byRows
          .computeIfAbsent(rule.rows(), unused -> new ArrayList<>())
          .add(cause(judged.check(), rule));
    }
    if (byRows.isEmpty()) {
      return;
    }
    Relation errors =
        Sql.union(
            byRows.entrySet().stream()
                .<Relation>map(
                    rule ->
                        rule.getKey()
                            .where(RecordErrors.any(rule.getValue()))
                            .select(
                                Position.ITEM,
                                RecordErrors.list(rule.getValue()).as(RecordErrors.COLUMN)))
                .toList());
    // A record can fail in several relations, and in several elements of a list.
    Materialized failing =
        session.materialize(
            byRows.keySet().equals(Set.of(scope.batch().rows()))
                ? errors
                : errors
                    .select(
                        Position.ITEM,
                        Sql.aggregate(Agg.CONCAT_LISTS, RecordErrors.LIST).as(RecordErrors.COLUMN))
                    .groupBy(Position.KEY));
    rounds.add(failing.rows());
    count += failing.count();
  }

  /** Drops the records that meet a condition. */
  void removeAll(Expr condition, EngineSession session) {
    if (count > 0 && !condition.equals(Sql.FALSE)) {
      Materialized rest = session.materialize(errors().where(Sql.not(condition)));
      rounds.clear();
      count = rest.count();
      if (count > 0) {
        rounds.add(rest.rows());
      }
    }
  }

  private static RecordErrors.Cause cause(Check check, Rule.PerRow rule) {
    List<String> names = Lists.map(rule.shown(), Select.Item::name);
    List<Expr> values = Lists.map(rule.shown(), Select.Item::value);
    Expr value =
        values.isEmpty()
            ? Sql.NULL
            : values.size() == 1
                ? values.get(0)
                : Sql.call(Fn.TO_JSON, new Expr.Struct(names, values));
    return new RecordErrors.Cause(
        rule.fails(),
        names.isEmpty() ? null : String.join(", ", names),
        value,
        check.name()
            + ": "
            + check.sentence()
            + (check.onFail() == OnFail.WAIT ? " (it waits for that)" : ""));
  }

  Relation errors() {
    return rounds.isEmpty() ? RecordErrors.NONE : Sql.union(rounds);
  }

  Expr holds() {
    return Position.isIn(errors());
  }

  long count() {
    return count;
  }

  /** Adds records that have their errors already, and that are not here yet. */
  void add(Materialized errors) {
    if (errors.count() > 0) {
      rounds.add(errors.rows());
      count += errors.count();
    }
  }
}
