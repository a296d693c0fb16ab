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
import org.jspecify.annotations.Nullable;

/** Walks and rewrites the SQL tree. */
final class RelationRewriter {
  private RelationRewriter() {}

  /** Returns a relation and all the relations that it reads. */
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
      return withKeys(select.withSource(change.apply(select.source())), change);
    }
    if (relation instanceof Relation.Union union) {
      return new Relation.Union(union.parts().stream().map(change).toList());
    }
    return relation instanceof Relation.LeftJoin join
        ? new Relation.LeftJoin(change.apply(join.left()), change.apply(join.right()), join.using())
        : relation;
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

  /** Resolves a key of ORDER BY, which may name an output column. */
  static Expr unaliased(Expr key, Select select) {
    return select.items().stream()
        .filter(item -> key.equals(Sql.column(item.name())))
        .map(Select.Item::value)
        .findFirst()
        .orElse(key);
  }

  static boolean hasUserSql(Select select) {
    return select.expressions().anyMatch(Expr.UserSql.class::isInstance);
  }

  static Set<String> columns(Select select) {
    return select
        .expressions()
        .filter(Expr.Column.class::isInstance)
        .flatMap(Expr::columnNames)
        .collect(Collectors.toSet());
  }

  /** Drops the inner columns that nothing reads, so that they are not printed or fetched. */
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
      return narrow.withSource(pruned(select.source(), readsAll ? null : read));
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
        || select
            .expressions()
            .anyMatch(expr -> expr instanceof Expr.Call call && call.fn() == Fn.EXPLODE);
  }

  private static Select narrowed(Select select, Set<String> needed) {
    if (plainNames(select).isEmpty()) {
      return select;
    }
    List<Select.Item> items =
        select.items().stream().filter(item -> needed.contains(item.name())).toList();
    return select.withItems(items.isEmpty() ? select.items().subList(0, 1) : items);
  }
}
