package dev.weir.core.typing;

import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Counts the values of text columns. It stacks the columns, so many cost no more SQL than one. With
 * {@code lists}, each row holds a list of texts.
 */
record TextValueCounter(Engine engine, Relation rows, boolean lists) {
  /** Aggregates read each value, trimmed and not empty, from this column. */
  static final Expr TEXT = Sql.column("text");

  private static final Expr COLUMN = Sql.column("col");

  TextValueCounter(Engine engine, Relation rows) {
    this(engine, rows, false);
  }

  /** Holds what the aggregates of {@link #TEXT} gave for one column. */
  record Counts(Map<Expr, Long> numbers) {
    static final Counts NO_VALUES = new Counts(Map.of());

    long of(Expr aggregate) {
      return numbers.getOrDefault(aggregate, 0L);
    }

    long values() {
      return of(Sql.COUNT_ROWS);
    }

    boolean isAll(Expr count) {
      return of(count) == values();
    }
  }

  /** Returns the counts of each column, in their order. */
  List<Counts> count(List<Expr> columns, List<Expr> wanted) {
    if (columns.isEmpty()) {
      return List.of();
    }
    List<Expr> aggregates =
        Sql.concat(List.of(Sql.COUNT_ROWS), wanted).stream().distinct().toList();
    List<Expr> cells =
        IntStream.range(0, columns.size())
            .<Expr>mapToObj(
                i ->
                    new Expr.Struct(
                        List.of("col", "text"), List.of(Sql.literal(i), columns.get(i))))
            .toList();
    Expr cell = Sql.column("cell");
    Expr text = Sql.field(cell, "text");
    Relation stacked =
        rows.select(Sql.call(Fn.EXPLODE, new Expr.Call(Fn.LIST, cells)).as("cell"))
            .select(
                Sql.field(cell, "col").as("col"),
                (lists ? Sql.call(Fn.EXPLODE, text) : text).as("text"))
            .select(COLUMN.as("col"), TEXT.trim().as("text"));
    Select counted =
        stacked
            .select(Sql.concat(List.of(COLUMN.as("col")), Sql.asKeys(aggregates)))
            .filter(TEXT.ne(Sql.literal("")))
            .groupBy(List.of(COLUMN));
    List<Counts> columnCounts =
        new ArrayList<>(Collections.nCopies(columns.size(), Counts.NO_VALUES));
    for (Row row : engine.rows(counted)) {
      Map<Expr, Long> numbers = new HashMap<>();
      for (int i = 0; i < aggregates.size(); i++) {
        numbers.put(aggregates.get(i), row.count(Sql.keyName(i)));
      }
      columnCounts.set((int) row.count("col"), new Counts(numbers));
    }
    return columnCounts;
  }

  Counts count(Expr column, List<Expr> wanted) {
    return count(List.of(column), wanted).get(0);
  }

  /** Counts the values that meet a condition, which is tested only where a cheap guard holds. */
  static Expr countIf(Expr guard, Expr condition) {
    return Sql.countIf(Sql.ifElse(guard, condition, Sql.FALSE));
  }
}
