package dev.weir.postgres;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks and rewrites the SQL tree. */
final class RelationRewriter {
  private RelationRewriter() {}

  static Stream<Expr> expressions(Select select) {
    return Stream.of(
            select.items().stream().map(Select.Item::value).toList(),
            List.of(select.filter()),
            select.groups(),
            select.order())
        .flatMap(List::stream)
        .flatMap(expr -> expr.parts().stream());
  }

  /** A relation, and all that it reads. */
  static List<Relation> all(Relation root) {
    List<Relation> all = new ArrayList<>(List.of(root));
    for (int i = 0; i < all.size(); i++) {
      var unused =
          withInputs(
              all.get(i),
              input -> {
                all.add(input);
                return input;
              });
    }
    return all;
  }

  /** Replaces the relations that one reads directly, those of its lookups included. */
  static Relation withInputs(Relation relation, UnaryOperator<Relation> change) {
    if (relation instanceof Select select) {
      return withKeys(over(change.apply(select.source()), select), change);
    }
    if (relation instanceof Relation.Union union) {
      return new Relation.Union(union.parts().stream().map(change).toList());
    }
    return relation instanceof Relation.LeftJoin join
        ? new Relation.LeftJoin(change.apply(join.left()), change.apply(join.right()), join.using())
        : relation;
  }

  static Select over(Relation source, Select select) {
    return new Select(
        source, select.items(), select.filter(), select.groups(), select.order(), select.limit());
  }

  static Select withItems(Select select, List<Select.Item> items) {
    return new Select(
        select.source(), items, select.filter(), select.groups(), select.order(), select.limit());
  }

  static Select withKeys(Select select, UnaryOperator<Relation> change) {
    return rewrite(
        select,
        expr ->
            expr instanceof Expr.Lookup lookup
                ? new Expr.Lookup(lookup.operands(), change.apply(lookup.keys()))
                : expr);
  }

  /** Changes each part of each expression, the innermost first. */
  static Select rewrite(Select select, UnaryOperator<Expr> change) {
    return new Select(
        select.source(),
        select.items().stream().map(item -> rewrite(item.value(), change).as(item.name())).toList(),
        rewrite(select.filter(), change),
        rewrite(select.groups(), change),
        rewrite(select.order(), change),
        select.limit());
  }

  private static List<Expr> rewrite(List<Expr> expressions, UnaryOperator<Expr> change) {
    return expressions.stream().map(expr -> rewrite(expr, change)).toList();
  }

  private static Expr rewrite(Expr expr, UnaryOperator<Expr> change) {
    Expr rebuilt = expr;
    if (expr instanceof Expr.Call call) {
      rebuilt = new Expr.Call(call.fn(), rewrite(call.operands(), change));
    } else if (expr instanceof Expr.Cast cast) {
      rebuilt = rewrite(cast.value(), change).cast(cast.type());
    } else if (expr instanceof Expr.Struct struct) {
      rebuilt = new Expr.Struct(struct.names(), rewrite(struct.operands(), change));
    } else if (expr instanceof Expr.Aggregate aggregate) {
      rebuilt = new Expr.Aggregate(aggregate.agg(), rewrite(aggregate.operands(), change));
    } else if (expr instanceof Expr.Window window) {
      rebuilt =
          new Expr.Window(
              rewrite(window.aggregate(), change),
              rewrite(window.partition(), change),
              rewrite(window.order(), change),
              window.frame());
    } else if (expr instanceof Expr.Lookup lookup) {
      rebuilt = new Expr.Lookup(rewrite(lookup.operands(), change), lookup.keys());
    }
    return change.apply(rebuilt);
  }

  /** What a key of ORDER BY stands for, since it may name an output. */
  static Expr unaliased(Expr key, Select select) {
    return select.items().stream()
        .filter(item -> key.equals(Sql.column(item.name())))
        .map(Select.Item::value)
        .findFirst()
        .orElse(key);
  }

  static boolean hasUserSql(Select select) {
    return expressions(select).anyMatch(Expr.UserSql.class::isInstance);
  }

  static Set<String> columns(Select select) {
    return expressions(select)
        .filter(Expr.Column.class::isInstance)
        .map(column -> ((Expr.Column) column).name())
        .collect(Collectors.toSet());
  }

  /** Without the inner columns that nothing reads, which then need not be printed or fetched. */
  static Relation pruned(Relation relation) {
    return pruned(relation, null);
  }

  private static Relation pruned(Relation relation, @Nullable Set<String> needed) {
    if (relation instanceof Select select) {
      Select narrow =
          withKeys(needed == null ? select : narrowed(select, needed), RelationRewriter::pruned);
      Set<String> read = new HashSet<>(columns(narrow));
      read.addAll(needed != null && narrow.items().isEmpty() ? needed : Set.of());
      boolean readsAll = hasUserSql(narrow) || (needed == null && narrow.items().isEmpty());
      return over(pruned(select.source(), readsAll ? null : read), narrow);
    }
    boolean areAlike =
        relation instanceof Relation.Union union
            && union.parts().stream().map(RelationRewriter::plainNames).distinct().count() == 1
            && !plainNames(union.parts().get(0)).isEmpty();
    return withInputs(relation, input -> pruned(input, areAlike ? needed : null));
  }

  private static List<String> plainNames(Relation relation) {
    return relation instanceof Select select && !needsAllItems(select)
        ? select.items().stream().map(Select.Item::name).toList()
        : List.of();
  }

  private static boolean needsAllItems(Select select) {
    return !select.order().isEmpty()
        || expressions(select)
            .anyMatch(expr -> expr instanceof Expr.Call call && call.fn() == Fn.EXPLODE);
  }

  private static Select narrowed(Select select, Set<String> needed) {
    if (plainNames(select).isEmpty()) {
      return select;
    }
    List<Select.Item> items =
        select.items().stream().filter(item -> needed.contains(item.name())).toList();
    return withItems(select, items.isEmpty() ? select.items().subList(0, 1) : items);
  }
}
