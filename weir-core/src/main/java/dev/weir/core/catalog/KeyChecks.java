package dev.weir.core.catalog;

import static dev.weir.core.check.Param.COLUMNS;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.check.Binding;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Rule;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;

/** Checks of keys, which judge the table as it would be published. */
public final class KeyChecks {
  public static final Param<List<Ref.Other>> TO =
      Param.of(
          "to",
          "The parent's key as `table.column`, once for each column.",
          Param.Shape.TEXTS,
          node -> node.oneOrMore().stream().map(Ref.Other::column).toList());

  public static final CheckType UNIQUE =
      CheckType.named(
              "unique",
              "No key occurs twice, in the delivery or beside the published rows. Every new copy"
                  + " fails.")
          .params(COLUMNS)
          .says(args -> Names.list(args.get(COLUMNS)) + " must be unique")
          .example("unique: [order_id, line]", "order_id,line;1,1;1,2", "order_id,line;1,1;1,1")
          .perRelatedRow(
              on -> {
                List<Operand> columns = on.columns(on.get(COLUMNS));
                return unique(
                    on,
                    columns,
                    Sql.or(columns.stream().map(column -> column.value().isNotNull())));
              });

  public static final CheckType REFERENCES =
      CheckType.named(
              "references",
              "Each key is in a parent table, as that would be published. A key with a null is"
                  + " skipped.")
          .params(COLUMNS, TO)
          .requires(
              args ->
                  args.get(COLUMNS).size() == args.get(TO).size()
                      && args.get(TO).stream().map(Ref.Other::table).distinct().count() == 1,
              "'to' must name one column of one table for each of 'columns'.")
          .says(
              args ->
                  Names.list(args.get(COLUMNS)) + " must be found in " + Names.list(args.get(TO)))
          .example(
              "references: {columns: customer_id, to: other.id}",
              "customer_id;1;2",
              "customer_id;1;3",
              "id;1;2")
          .perRelatedRow(KeyChecks::references);

  static final List<CheckType> ALL = List.of(UNIQUE, REFERENCES);

  private KeyChecks() {}

  private static Rule.PerRow unique(Binding on, List<Operand> columns, Expr judged) {
    List<Expr> values = columns.stream().map(Operand::value).toList();
    List<Expr> keys = Sql.concat(values, on.groups());
    Expr isNumber = Sql.not(Sql.or(columns.stream().map(Operand::isNaN)));
    Relation repeated = on.frequencies(values, judged).where(Binding.COPIES.gt(Sql.literal(1)));
    // Only the published keys that the delivery also has, so that a large table costs little.
    Relation taken =
        on.earlier() instanceof Relation.Empty
            ? on.earlier()
            : on.earlier().where(Sql.foundIn(keys, on.rows(), keys));
    Expr accepted =
        Sql.and(
            isNumber,
            Sql.not(Sql.foundIn(keys, repeated, Sql.keyColumns(keys.size()))),
            Sql.not(Sql.foundIn(keys, taken, keys)));
    Rule.PerRow rule = on.rule(judged, accepted, columns);
    return taken instanceof Relation.Empty && isNumber.equals(Sql.TRUE)
        ? rule.countedBy(on.over(repeated, values.size(), Sql.aggregate(Agg.SUM, Binding.COPIES)))
        : rule;
  }

  private static Rule.PerRow references(Binding on) {
    List<Operand> columns = on.columns(on.get(COLUMNS));
    Expr judged = Sql.and(columns.stream().map(column -> column.value().isNotNull()));
    Dataset parent = on.table(on.get(TO).get(0)).orElse(null);
    if (parent == null) {
      return on.rule(judged, Sql.FALSE, columns);
    }
    List<Expr> keys = new ArrayList<>();
    List<Expr> parentKeys = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Operand parentKey = parent.column(requireNonNull(on.get(TO).get(i).column()));
      keys.add(columns.get(i).comparableTo(parentKey).present());
      parentKeys.add(parentKey.comparableTo(columns.get(i)).value());
    }
    return on.rule(
        judged,
        Sql.and(
            Sql.and(keys.stream().map(Expr::isNotNull)),
            Sql.foundIn(keys, parent.rows(), parentKeys)),
        columns);
  }
}
