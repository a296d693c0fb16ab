package dev.weir.pipeline.erase;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.SensitivityStore;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the traces of erased rows in a table that cannot be built again, such as the violations of
 * a rule. A row is such a trace if it has values that only erased rows had.
 */
final class TraceFinder {
  private final ErasedValues values;
  private final Map<String, ErasedRows> erased;
  private final Map<ColumnName, Set<ColumnName>> lineage;

  TraceFinder(LakeView view, ErasedValues values, Map<String, ErasedRows> erased) {
    this.values = values;
    this.erased = erased;
    this.lineage = new SensitivityStore(view.lake().database()).read().lineage();
  }

  /** Tells whether any build of a product may have read a table that loses rows. */
  boolean mayHaveRead(String product) {
    List<ColumnName> columns =
        Lists.filter(lineage.keySet(), column -> column.table().equals(product));
    return columns.isEmpty()
        || columns.stream().anyMatch(column -> !erasedSources(column).isEmpty());
  }

  private List<ColumnName> erasedSources(ColumnName column) {
    Set<ColumnName> found = new TreeSet<>();
    Deque<ColumnName> open = new ArrayDeque<>(List.of(column));
    while (!open.isEmpty()) {
      ColumnName next = open.pop();
      if (found.add(next)) {
        lineage.forEach(
            (target, sources) -> {
              if (target.equals(next) || (next.isAny() && target.table().equals(next.table()))) {
                open.addAll(sources);
              }
            });
      }
    }
    return Lists.filter(
        found,
        source -> !source.table().equals(column.table()) && erased.containsKey(source.table()));
  }

  /** Is true of a product's rows that hold an erased text in a column which may come from one. */
  Expr hasText(String product, Schema columns) {
    return hasText(
        columns,
        name -> {
          ColumnName column = new ColumnName(product, name);
          return !lineage.containsKey(column) || !erasedSources(column).isEmpty();
        });
  }

  private Expr hasText(Schema columns, Predicate<String> isSearched) {
    return Sql.or(
        columns.fields().stream()
            .filter(
                field ->
                    (field.type().isText() || field.type().isNested())
                        && isSearched.test(field.name()))
            .map(field -> Sql.column(field.name()))
            .flatMap(
                value ->
                    Stream.of(
                        values.identifying().isIn(value),
                        values.distinctive().standsAloneIn(value))));
  }

  /** Is true of a product's rows that hold an erased text, or an erased key or value as it was. */
  Expr inProduct(String product, Schema columns) {
    List<Expr> tests = new ArrayList<>(List.of(hasText(product, columns)));
    for (ErasedRows rows : erased.values()) {
      Map<String, String> copied = new LinkedHashMap<>();
      for (String name : columns.names()) {
        ColumnName column = new ColumnName(product, name);
        // A sum of amounts may equal an erased amount by chance, so the name or a key must agree.
        Lists.find(
                erasedSources(column),
                source ->
                    source.table().equals(rows.table())
                        && (source.column().equalsIgnoreCase(name)
                            || rows.key().contains(source.column())))
            .ifPresent(source -> copied.put(name, source.column()));
      }
      tests.add(hasValues(rows, copied));
    }
    return Sql.or(tests.stream());
  }

  /**
   * Is true of such rows among those that a query on a table has returned. A column is taken for
   * the table's own of that name, or else for that of another table which the query may read.
   */
  Expr inQueryOn(String table, Schema own, Set<String> others, Schema columns) {
    List<Expr> tests = new ArrayList<>(List.of(hasText(columns, name -> true)));
    for (ErasedRows rows : erased.values()) {
      Map<String, String> copied = new LinkedHashMap<>();
      for (String name : columns.names()) {
        if (rows.table().equals(table) || (others.contains(rows.table()) && !own.has(name))) {
          Lists.find(rows.schema().names(), name::equalsIgnoreCase)
              .ifPresent(source -> copied.put(name, source));
        }
      }
      tests.add(hasValues(rows, copied));
    }
    return Sql.or(tests.stream());
  }

  /** Tests each column that is copied from the erased rows' table, and all of them together. */
  private static Expr hasValues(ErasedRows rows, Map<String, String> copied) {
    List<String> names =
        Lists.filter(copied.keySet(), name -> rows.schema().has(requireNonNull(copied.get(name))));
    return Sql.or(
        Stream.concat(names.stream().map(List::of), Stream.of(names))
            .filter(some -> !some.isEmpty())
            .distinct()
            .map(
                some ->
                    Sql.foundIn(
                        ErasedRows.texts(Sql.columns(some)),
                        rows.lost(
                            Lists.map(some, name -> Sql.column(requireNonNull(copied.get(name))))),
                        ErasedRows.texts(Sql.keyColumns(some.size())))));
  }

  /** Returns what {@link TableRewrite#remove} needs, given the test for rows of some columns. */
  static Function<Dataset, Relation> positions(Function<Schema, Expr> test) {
    return rows -> {
      Schema own =
          new Schema(
              Lists.filter(rows.schema().fields(), field -> !Position.isReserved(field.name())));
      Expr goes = test.apply(own);
      return goes.equals(Sql.FALSE) ? Position.NONE : rows.rows().where(goes).select(Position.ITEM);
    };
  }
}
