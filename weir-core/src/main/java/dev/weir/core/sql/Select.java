package dev.weir.core.sql;

import java.util.List;
import java.util.stream.Stream;

/**
 * Represents one SELECT.
 *
 * @param items the output columns; an empty list means all
 * @param limit the most rows; a negative number means no limit
 */
public record Select(
    Relation source, List<Item> items, Expr filter, List<Expr> groups, List<Expr> order, long limit)
    implements Relation {
  public record Item(String name, Expr value) {}

  public static Select from(Relation source) {
    return new Select(source, List.of(), Sql.TRUE, List.of(), List.of(), -1);
  }

  public Select withSource(Relation other) {
    return new Select(other, items, filter, groups, order, limit);
  }

  public Select withItems(List<Item> chosen) {
    return new Select(source, List.copyOf(chosen), filter, groups, order, limit);
  }

  /** Keeps the source rows for which the condition is true. */
  public Select filter(Expr condition) {
    return new Select(source, items, Sql.and(filter, condition), groups, order, limit);
  }

  public Select groupBy(List<Expr> keys) {
    return new Select(source, items, filter, List.copyOf(keys), order, limit);
  }

  /** Sorts in ascending order, with nulls last. */
  public Select orderBy(List<Expr> keys) {
    return new Select(source, items, filter, groups, List.copyOf(keys), limit);
  }

  /** Tells whether it only leaves out or reorders columns. */
  public boolean isPlainProjection() {
    return keepsAllRows()
        && items.stream().allMatch(item -> item.value().equals(Sql.column(item.name())));
  }

  /** Tells whether it gives one row for each source row, given that an item is a bare column. */
  public boolean keepsAllRows() {
    return filter.equals(Sql.TRUE)
        && groups.isEmpty()
        && limit < 0
        && items.stream()
            .noneMatch(item -> item.value() instanceof Expr.Call call && call.fn() == Fn.EXPLODE);
  }

  /** Returns every expression in its clauses, with all their parts. */
  public Stream<Expr> expressions() {
    return Stream.of(items.stream().map(Item::value).toList(), List.of(filter), groups, order)
        .flatMap(List::stream)
        .flatMap(expr -> expr.parts().stream());
  }

  public Select first(long rows) {
    return new Select(source, items, filter, groups, order, rows);
  }

  @Override
  public <T> T accept(Visitor<T> visitor) {
    return visitor.select(this);
  }
}
