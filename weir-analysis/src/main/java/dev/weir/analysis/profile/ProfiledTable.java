package dev.weir.analysis.profile;

import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.plan.KeyFrequencies;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.profile.Profile;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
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
 * Holds a table's rows and profile, and runs the further queries that a draft needs.
 *
 * @param files how many files the rows' {@link Position}s count; 0 if they have none
 */
record ProfiledTable(
    Engine engine, Dataset data, Profile profile, Map<String, FormatShares> sampled, int files) {
  private static final int FIRST_ROWS = 200;

  record Column(Field field, ColumnProfile profile, long values, FormatShares formats) {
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

    boolean isUnique() {
      return distinct() == values;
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
      FormatShares shares = sampled.getOrDefault(field.name(), FormatShares.NONE);
      columns.add(new Column(field, own, profile.rows() - own.nulls(), shares));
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
    return total(data.rows(), Sql.countIf(condition));
  }

  private long total(Relation rows, Expr aggregate) {
    return engine.rows(rows.select(aggregate.as("n"))).get(0).count("n");
  }

  /** Returns the share of values that fail a test, in the file where that share is greatest. */
  double failing(Column column, UnaryOperator<Expr> test) {
    Expr value = Sql.column(Sql.keyName(0));
    Expr file = Sql.column(Sql.keyName(1));
    Relation present = data.rows().where(column.value().isNotNull());
    List<Expr> keys = List.of(column.value(), file());
    // Where values repeat, each is tested once.
    Relation counted =
        column.distinct() < column.values() / 10
            ? KeyFrequencies.of(present, keys)
            : present.select(Sql.asKeys(keys), Sql.literal(1).as(KeyFrequencies.COPIES_NAME));
    Relation byFile =
        counted
            .select(
                Sql.sum(KeyFrequencies.COPIES.onlyIf(Sql.not(test.apply(value)))).as("failed"),
                Sql.sum(KeyFrequencies.COPIES).as("all"))
            .groupBy(List.of(file));
    return engine.rows(byFile).stream()
        .mapToDouble(row -> (double) row.count("failed") / row.count("all"))
        .max()
        .orElse(0);
  }

  /** Returns the share of nulls, in the file where that share is greatest. */
  double mostNulls(Column column) {
    Relation byFile =
        data.rows()
            .select(Sql.countIf(column.value().isNull()).as("nulls"), Sql.COUNT_ROWS.as("all"))
            .groupBy(List.of(Position.FILE_INDEX));
    return engine.rows(byFile).stream()
        .mapToDouble(row -> (double) row.count("nulls") / row.count("all"))
        .max()
        .orElse(0);
  }

  /** Returns whether the column's first values each exceed the one before, as a counter's do. */
  boolean startsRising(Column column) {
    List<Object> first =
        engine.rows(data.rows().columns(List.of(column.name())).first(FIRST_ROWS)).stream()
            .map(row -> row.get(column.name()))
            .filter(Objects::nonNull)
            .toList();
    return IntStream.range(1, first.size())
        .allMatch(i -> ValueOrder.compare(first.get(i - 1), first.get(i)) < 0);
  }

  /** Counts the rows whose key another row has too. */
  long repeats(List<Expr> key) {
    Relation repeated =
        KeyFrequencies.of(data.rows(), key).where(KeyFrequencies.COPIES.gt(Sql.literal(1)));
    return total(repeated, Sql.sum(KeyFrequencies.COPIES));
  }

  /** Returns whether all of the column's values occur in the first half of the rows. */
  boolean hasNoLateValues(Column column) {
    if (files == 0) {
      return true;
    }
    Relation firsts =
        data.rows().select(Sql.min(Position.VALUE).as("first")).groupBy(List.of(column.value()));
    long last = total(firsts, Sql.max(Sql.column("first")));
    return count(Position.VALUE.lt(Sql.literal(last))) * 2 < profile.rows();
  }

  Expr file() {
    return Position.byFile(0, files, index -> index);
  }
}
