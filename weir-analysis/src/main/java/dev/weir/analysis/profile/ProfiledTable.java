package dev.weir.analysis.profile;

import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.plan.KeyFrequencies;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.profile.Profile;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.ValueOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Typed rows and their profile, with the further questions that a draft asks of them.
 *
 * @param files how many files the rows' {@link Position}s count; 0 if they have none
 */
record ProfiledTable(
    Engine engine, Dataset data, Profile profile, Map<String, FormatShares> glimpses, int files) {
  private static final int FIRST_ROWS = 200;

  /** One column. */
  record Column(Field field, ColumnProfile profile, long values, FormatShares glimpse) {
    String name() {
      return field.name();
    }

    Type type() {
      return field.type();
    }

    Expr value() {
      return Sql.column(field.name());
    }

    NameWords words() {
      return NameWords.of(field.name());
    }

    long distinct() {
      return Objects.requireNonNullElse(profile.distinct(), 0L);
    }
  }

  List<Column> columns() {
    List<Column> columns = new ArrayList<>();
    Iterator<ColumnProfile> profiles = profile.columns().iterator();
    for (Field field : data.schema().fields()) {
      ColumnProfile own = profiles.next();
      columns.add(
          new Column(
              field,
              own,
              profile.rows() - own.nulls(),
              glimpses.getOrDefault(field.name(), FormatShares.NONE)));
      for (long inner = own.sensitive() ? 0 : innerFields(field.type()); inner > 0; inner--) {
        profiles.next();
      }
    }
    return columns;
  }

  private static long innerFields(Type type) {
    return type.kind() == Type.Kind.STRUCT
        ? type.members().stream().mapToLong(member -> 1 + innerFields(member.type())).sum()
        : 0;
  }

  long count(Expr condition) {
    return engine.rows(data.rows().select(Sql.countIf(condition).as("n"))).get(0).count("n");
  }

  /** The share of a column's values that fail a test, in the file where that is greatest. */
  double failing(Column column, UnaryOperator<Expr> test) {
    Expr value = Sql.column(Sql.keyName(0));
    Expr file = Sql.column(Sql.keyName(1));
    Relation present = data.rows().where(column.value().isNotNull());
    List<Expr> keys = List.of(column.value(), file());
    // Where values repeat, each is tested once.
    Relation counted =
        column.distinct() < column.values() / 10
            ? KeyFrequencies.of(present, keys)
            : present.select(
                Sql.concat(
                    Sql.asKeys(keys), List.of(Sql.literal(1).as(KeyFrequencies.COPIES_NAME))));
    Relation byFile =
        counted
            .select(
                Sql.aggregate(Agg.SUM, KeyFrequencies.COPIES.onlyIf(Sql.not(test.apply(value))))
                    .as("failed"),
                Sql.aggregate(Agg.SUM, KeyFrequencies.COPIES).as("all"))
            .groupBy(List.of(file));
    return engine.rows(byFile).stream()
        .mapToDouble(row -> (double) row.count("failed") / row.count("all"))
        .max()
        .orElse(0);
  }

  /** Whether the column's first values each exceed the one before, as a counter's do. */
  boolean startsRising(Column column) {
    List<Object> first =
        engine.rows(data.rows().columns(List.of(column.name())).first(FIRST_ROWS)).stream()
            .map(row -> row.get(column.name()))
            .filter(Objects::nonNull)
            .toList();
    return IntStream.range(1, first.size())
        .allMatch(i -> ValueOrder.compare(first.get(i - 1), first.get(i)) < 0);
  }

  /** The number of rows whose key another row has too. */
  long repeats(List<Expr> key) {
    Relation repeated =
        KeyFrequencies.of(data.rows(), key).where(KeyFrequencies.COPIES.gt(Sql.literal(1)));
    return engine
        .rows(repeated.select(Sql.aggregate(Agg.SUM, KeyFrequencies.COPIES).as("n")))
        .get(0)
        .count("n");
  }

  /**
   * Whether the first half of the rows has all the column's values, as it has unless new ones keep
   * coming.
   */
  boolean hasNoLateValues(Column column) {
    if (files == 0) {
      return true;
    }
    Relation firsts =
        data.rows()
            .select(Sql.aggregate(Agg.MIN, Position.VALUE).as("first"))
            .groupBy(List.of(column.value()));
    long last =
        engine
            .rows(firsts.select(Sql.aggregate(Agg.MAX, Sql.column("first")).as("last")))
            .get(0)
            .count("last");
    return count(Sql.call(Fn.LT, Position.VALUE, Sql.literal(last))) * 2 < profile.rows();
  }

  Expr file() {
    return Position.byFile(0, files, index -> index);
  }
}
