package dev.weir.core.builtin;

import static dev.weir.core.check.Param.COLUMNS;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Binding;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Rule;
import dev.weir.core.plan.KeyFrequencies;
import dev.weir.core.plan.Metric;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;

/** Declares the checks of keys, which judge the table as it would be published. */
public final class KeyChecks {
  public static final Param<List<Ref.Other>> TO =
      Param.several(
          "to", "The parent's key as `table.column`, once for each column.", Ref.Other::column);
  private static final Param<List<Ref.Column>> EXCEPT =
      Param.columns("except", "Columns to leave out, such as a load time.").orElse(List.of());
  private static final Param<List<Ref.Column>> ON =
      Param.columns("on", "The columns that decide it.");

  public static final CheckType UNIQUE =
      CheckType.builtIn(
              "unique",
              "No key occurs twice, in the delivery or beside the published rows. Every new copy"
                  + " fails.")
          .params(COLUMNS, SkipIfOption.PARAM)
          .says("{columns} must be unique")
          .example("unique: [order_id, line]", "order_id,line;1,1;1,2", "order_id,line;1,1;1,1")
          .perRelatedRow(KeyChecks::uniqueKey);

  static final CheckType NO_DUPLICATE_ROWS =
      CheckType.builtIn(
              "no_duplicate_rows",
              "No row is equal to another in all columns. Every new copy fails.")
          .params(EXCEPT)
          .says(
              args ->
                  "no row may occur twice"
                      + (args.get(EXCEPT).isEmpty()
                          ? ""
                          : ", whatever its " + Names.list(args.get(EXCEPT))))
          .example("no_duplicate_rows", "a,b;1,;1,2", "a,b;1,;1,")
          .perRelatedRow(
              on -> {
                List<Operand> left = on.columns(on.get(EXCEPT));
                List<Operand> columns =
                    on.schema().names().stream()
                        .map(on::column)
                        .filter(column -> !left.contains(column))
                        .toList();
                if (columns.isEmpty()) {
                  throw WeirException.badData("'except' leaves no column to compare.");
                }
                return unique(on, columns, Sql.TRUE, Sql.TRUE);
              });

  public static final CheckType REFERENCES =
      CheckType.builtIn(
              "references",
              "Each key is in a parent table, as that would be published. A key with a null is"
                  + " skipped.")
          .params(COLUMNS, TO)
          .requires(
              args ->
                  args.get(COLUMNS).size() == args.get(TO).size()
                      && args.get(TO).stream().map(Ref.Other::table).distinct().count() == 1,
              "'to' must name one column of one table for each of 'columns'.")
          .says("{columns} must be found in {to}")
          .example(
              "references: {columns: customer_id, to: other.id}",
              "customer_id;1;2",
              "customer_id;1;3",
              "id;1;2")
          .example(
              "references: {columns: [order_id, line], to: [other.id, other.n]}",
              "order_id,line;1,2",
              "order_id,line;2,2",
              "id,n;1,2;2,1")
          .perRelatedRow(KeyChecks::references);

  static final CheckType DEPENDS_ON =
      CheckType.builtIn(
              "depends_on",
              "Rows that agree in some columns agree in this one too: a functional dependency. Rows"
                  + " with a null are skipped.")
          .params(Param.COLUMN, ON)
          .says("{column} must be the same for the same {on}")
          .example(
              "depends_on: {column: city, on: zip}",
              "zip,city;1,Oslo;1,Oslo;2,Bodø",
              "zip,city;1,Oslo;1,Bodø")
          .perRelatedRow(KeyChecks::dependsOn);

  static final List<CheckType> ALL = List.of(UNIQUE, NO_DUPLICATE_ROWS, REFERENCES, DEPENDS_ON);

  private KeyChecks() {}

  private static Rule.PerRow uniqueKey(Binding on) {
    List<Operand> columns = on.columns(on.get(COLUMNS));
    return unique(
        on, columns, on.get(SkipIfOption.PARAM).judged(columns), RowChecks.hasNoNaN(columns));
  }

  private static Rule.PerRow unique(Binding on, List<Operand> columns, Expr judged, Expr isSound) {
    List<Expr> values = columns.stream().map(Operand::value).toList();
    // A lone null key is never found, so where nulls are judged it gets a constant beside it.
    List<Expr> own =
        values.size() == 1 && judged.equals(Sql.TRUE)
            ? Sql.concat(values, List.of(Sql.TRUE))
            : values;
    List<Expr> keys = Sql.concat(own, on.groups());
    Relation repeated = on.repeatedKeys(own, judged);
    // Read only the published keys that the delivery also has, so that a large table costs little.
    Relation taken =
        on.earlier().isKnownEmpty()
            ? on.earlier()
            : on.earlier()
                .where(
                    judged.equals(Sql.TRUE) || columns.size() > 1
                        ? Sql.or(values.get(0).isNull(), on.span(columns.get(0), values.get(0)))
                        : on.span(columns.get(0), values.get(0)))
                .where(Sql.foundIn(keys, on.rows()));
    Expr accepted =
        Sql.and(
            isSound,
            Sql.not(Sql.foundIn(keys, repeated, Sql.keyColumns(keys.size()))),
            Sql.not(Sql.foundIn(keys, taken)));
    Rule.PerRow rule = on.rule(judged, accepted, columns);
    return taken.isKnownEmpty() && isSound.equals(Sql.TRUE)
        ? rule.countedBy(
            new Metric(repeated, on.groupsAfter(own.size()), Sql.sum(KeyFrequencies.COPIES)))
        : rule;
  }

  private static Rule.PerRow references(Binding on) {
    List<Operand> columns = on.columns(on.get(COLUMNS));
    Expr judged = SkipIfOption.ANY_MISSING.judged(columns);
    Dataset table = on.table(on.get(TO).get(0)).orElse(null);
    if (table == null) {
      return on.rule(judged, Sql.FALSE, columns);
    }
    List<String> names = on.get(TO).stream().map(key -> requireNonNull(key.column())).toList();
    Dataset parent = table.withPaths(names);
    List<Expr> keys = new ArrayList<>();
    List<Expr> parentKeys = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Operand parentKey = parent.column(names.get(i));
      keys.add(columns.get(i).comparableTo(parentKey).present());
      parentKeys.add(parentKey.comparableTo(columns.get(i)).value());
    }
    Relation parents = parent.rows();
    if (on.isSmall()
        && parent.isStored()
        && parent.column(names.get(0)).type().equals(columns.get(0).type())) {
      // Read only the parents that the delivery names, so that a large table costs little.
      parents =
          parents
              .where(on.span(columns.get(0), parentKeys.get(0)))
              .where(Sql.foundIn(parentKeys, on.rows(), keys));
    }
    Expr isWhole = Sql.and(keys.stream().map(Expr::isNotNull));
    return on.rule(judged, Sql.and(isWhole, Sql.foundIn(keys, parents, parentKeys)), columns);
  }

  private static Rule.PerRow dependsOn(Binding on) {
    List<Operand> deciding = on.columns(on.get(ON));
    List<Operand> all = Sql.concat(deciding, List.of(on.column())).stream().distinct().toList();
    List<Expr> keys = Sql.concat(deciding.stream().map(Operand::value).toList(), on.groups());
    Expr value = on.column().value();
    Expr varies = Sql.min(value).ne(Sql.max(value));
    Relation conflicts =
        on.withEarlier(all)
            .select(Sql.asKeys(keys), varies.as("varies"))
            .groupBy(keys)
            .where(Sql.column("varies"));
    return on.rule(
        SkipIfOption.ANY_MISSING.judged(all),
        Sql.not(Sql.foundIn(keys, conflicts, Sql.keyColumns(keys.size()))),
        all);
  }
}
