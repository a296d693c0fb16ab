package dev.weir.core.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds expressions, folding constant conditions away. */
public final class Sql {
  public static final Expr TRUE = new Expr.Literal(true);
  public static final Expr FALSE = new Expr.Literal(false);
  public static final Expr NULL = new Expr.Literal(null);
  public static final Expr COUNT_ROWS = new Expr.Aggregate(Agg.COUNT_ROWS, List.of());

  private Sql() {}

  public static Expr column(String name) {
    return new Expr.Column(name);
  }

  public static List<Expr> columns(List<String> names) {
    return names.stream().map(Sql::column).toList();
  }

  public static List<Select.Item> keep(List<String> names) {
    return names.stream().map(name -> column(name).as(name)).toList();
  }

  public static Expr literal(Object value) {
    return new Expr.Literal(value instanceof Integer number ? Long.valueOf(number) : value);
  }

  public static Expr call(Fn fn, Expr... operands) {
    return new Expr.Call(fn, List.of(operands));
  }

  public static Expr aggregate(Agg agg, Expr... operands) {
    return new Expr.Aggregate(agg, List.of(operands));
  }

  public static Expr min(Expr value) {
    return aggregate(Agg.MIN, value);
  }

  public static Expr max(Expr value) {
    return aggregate(Agg.MAX, value);
  }

  public static Expr sum(Expr value) {
    return aggregate(Agg.SUM, value);
  }

  public static Expr countIf(Expr condition) {
    return condition.equals(TRUE) ? COUNT_ROWS : aggregate(Agg.COUNT_IF, condition);
  }

  public static Expr not(Expr condition) {
    if (condition instanceof Expr.Literal literal && literal.value() instanceof Boolean value) {
      return literal(!value);
    }
    return condition instanceof Expr.Call call && call.fn() == Fn.NOT
        ? call.operands().get(0)
        : call(Fn.NOT, condition);
  }

  public static Expr and(Expr... conditions) {
    return and(Stream.of(conditions));
  }

  public static Expr and(Stream<Expr> conditions) {
    return combine(Fn.AND, conditions, TRUE, FALSE);
  }

  public static Expr or(Expr... conditions) {
    return or(Stream.of(conditions));
  }

  public static Expr or(Stream<Expr> conditions) {
    return combine(Fn.OR, conditions, FALSE, TRUE);
  }

  private static Expr combine(Fn fn, Stream<Expr> conditions, Expr neutral, Expr decisive) {
    List<Expr> operands = conditions.filter(condition -> !condition.equals(neutral)).toList();
    if (operands.contains(decisive)) {
      return decisive;
    }
    return operands.isEmpty()
        ? neutral
        : operands.size() == 1 ? operands.get(0) : new Expr.Call(fn, operands);
  }

  public static Expr ifElse(Expr condition, Expr then, Expr otherwise) {
    return condition.equals(TRUE) ? then : call(Fn.IF, condition, then, otherwise);
  }

  public static Expr in(Expr value, List<Expr> members) {
    return members.isEmpty()
        ? FALSE
        : new Expr.Call(Fn.IN, Stream.concat(Stream.of(value), members.stream()).toList());
  }

  public static Expr field(Expr struct, String name) {
    return call(Fn.FIELD, struct, literal(name));
  }

  public static Relation union(Relation... parts) {
    return union(List.of(parts));
  }

  public static Relation union(List<Relation> parts) {
    List<Relation> filled = parts.stream().filter(part -> !part.isKnownEmpty()).toList();
    return filled.isEmpty()
        ? parts.get(0)
        : filled.size() == 1 ? filled.get(0) : new Relation.Union(filled);
  }

  /** Returns the name of a key column in {@link Expr.Lookup} and in groupings. */
  public static String keyName(int index) {
    return Position.RESERVED_PREFIX + "key" + index;
  }

  /** Names the keys by {@link #keyName}. */
  public static List<Select.Item> asKeys(List<Expr> keys) {
    return IntStream.range(0, keys.size()).mapToObj(i -> keys.get(i).as(keyName(i))).toList();
  }

  /** Returns the first {@code count} columns named by {@link #keyName}. */
  public static List<Expr> keyColumns(int count) {
    return IntStream.range(0, count).mapToObj(i -> column(keyName(i))).toList();
  }

  /** Tests whether {@code keys} equal {@code others} in some row of the relation. */
  public static Expr foundIn(List<Expr> keys, Relation relation, List<Expr> others) {
    return relation.isKnownEmpty() ? FALSE : new Expr.Lookup(keys, relation.select(asKeys(others)));
  }

  /** Tests whether some row of the relation has the same values of these keys. */
  public static Expr foundIn(List<Expr> keys, Relation relation) {
    return foundIn(keys, relation, keys);
  }

  @SafeVarargs
  public static <T> List<T> concat(Collection<? extends T>... parts) {
    List<T> all = new ArrayList<>();
    for (Collection<? extends T> part : parts) {
      all.addAll(part);
    }
    return Collections.unmodifiableList(all);
  }
}
