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
    if (!lineage.containsKey(column)) {
      // Format 1 recorded no lineage, so the name is all that there is to go by.
      erased.keySet().forEach(table -> open.add(new ColumnName(table, column.column())));
    }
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

  /** Is true of a vault's rows in which an attribute is a text that only erased rows had there. */
  Expr inVault(String product, Schema columns) {
    return anyText(
        columns, name -> fromSources(new ColumnName(product, name), TextSet.Match.WHOLE));
  }

  /**
   * Is true of such rows in a product's quarantine or side tables, whose columns have no lineage.
   */
  Expr besideProduct(String product, Schema columns) {
    TextSet own = values.distinctive(ColumnName.anyOf(product));
    return anyText(
        columns, name -> Sql.or(isPersonal(name), own.test(Sql.column(name), TextSet.Match.ALONE)));
  }

  /**
   * One person's name may be another's town, so a text counts only in a column that it leads to.
   */
  private Expr fromSources(ColumnName column, TextSet.Match match) {
    return Sql.or(
        erasedSources(column).stream()
            .map(source -> values.distinctive(source).test(Sql.column(column.column()), match)));
  }

  private Expr isPersonal(String column) {
    return values.personal().test(Sql.column(column), TextSet.Match.ANYWHERE);
  }

  private static Expr anyText(Schema columns, Function<String, Expr> test) {
    return Sql.or(
        columns.fields().stream()
            .filter(field -> field.type().isText() || field.type().isNested())
            .map(field -> test.apply(field.name())));
  }

  private Expr hasText(ColumnName column) {
    return lineage.containsKey(column) && erasedSources(column).isEmpty()
        ? Sql.FALSE
        : Sql.or(isPersonal(column.column()), fromSources(column, TextSet.Match.ALONE));
  }

  /** Is true of a product's rows that hold an erased text, or an erased key or value as it was. */
  Expr inProduct(String product, Schema columns) {
    List<Expr> tests =
        new ArrayList<>(List.of(anyText(columns, name -> hasText(new ColumnName(product, name)))));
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
    // A column that the query has named itself may hold anything.
    Function<String, Expr> hasText =
        name ->
            own.has(name)
                ? isPersonal(name)
                : Sql.or(
                    isPersonal(name),
                    values.distinctive().test(Sql.column(name), TextSet.Match.ALONE));
    List<Expr> tests = new ArrayList<>(List.of(anyText(columns, hasText)));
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
