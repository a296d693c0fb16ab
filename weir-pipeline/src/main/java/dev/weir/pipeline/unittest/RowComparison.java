package dev.weir.pipeline.unittest;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.config.Node;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.result.TestResult;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares a table's rows with the expected ones, in any order and with duplicates counted. */
final class RowComparison {
  /** Sums of doubles depend on their order, and differ in their last few of 16 digits. */
  private static final double TOLERANCE = 1e-12;

  /** A table with so many rows more than expected is not fetched. */
  private static final int MOST_SURPLUS = 10_000;

  /** Pairing compares each row with each, so only so many from either side are tried. */
  private static final int MOST_PAIRED = 200;

  private final Engine engine;
  private final Dataset table;
  private final WrittenRows expected;
  private final List<Field> columns;

  RowComparison(Engine engine, String name, Dataset table, WrittenRows expected) {
    this.engine = engine;
    this.table = table;
    this.expected = expected;
    this.columns =
        expected.rows().isEmpty()
            ? table.schema().fields()
            : Lists.map(
                expected.columns(), column -> WrittenRows.require(column, name, table.schema()));
  }

  Optional<TestResult.RowDifference> difference() {
    List<List<@Nullable Object>> actual = fetch();
    Map<Object, List<List<@Nullable Object>>> unmatched = new LinkedHashMap<>();
    actual.forEach(
        row -> unmatched.computeIfAbsent(key(row), unused -> new ArrayList<>()).add(row));
    List<List<@Nullable Object>> missing = new ArrayList<>();
    for (List<@Nullable Object> row : wanted()) {
      List<List<@Nullable Object>> alike = unmatched.getOrDefault(key(row), new ArrayList<>());
      if (!alike.remove(row)) {
        missing.add(row);
      }
    }
    // Doubles that are only near come last, so that they take no other row's exact match.
    missing.removeIf(
        row -> {
          List<List<@Nullable Object>> alike = unmatched.getOrDefault(key(row), List.of());
          return Lists.find(alike, other -> isSame(row, other)).map(alike::remove).isPresent();
        });
    List<List<@Nullable Object>> unexpected = new ArrayList<>();
    unmatched.values().forEach(unexpected::addAll);
    if (missing.isEmpty() && unexpected.isEmpty()) {
      return Optional.empty();
    }
    int matching = actual.size() - unexpected.size();
    List<TestResult.ChangedRow> changed = pairOff(missing, unexpected);
    return Optional.of(
        new TestResult.RowDifference(
            Lists.map(columns, Field::name),
            matching,
            changed,
            Lists.map(missing, this::shown),
            Lists.map(unexpected, this::shown)));
  }

  private List<List<@Nullable Object>> fetch() {
    List<String> names = Lists.map(columns, Field::name);
    int most = expected.rows().size() + MOST_SURPLUS;
    List<Row> rows = engine.rows(table.rows().columns(names).first(most + 1));
    if (rows.size() > most) {
      throw WeirException.badData(
          "there are %s, and the test expects %s",
          Plural.of(engine.count(table.rows()), "row"), Plural.number(expected.rows().size()));
    }
    return Lists.map(rows, row -> Lists.map(names, name -> comparable(row.get(name))));
  }

  private List<List<@Nullable Object>> wanted() {
    List<List<Node>> byColumn = Lists.map(columns, column -> expected.values(column.name()));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int row = 0; row < expected.rows().size(); row++) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        values.add(comparable(WrittenValues.read(byColumn.get(i).get(row), columns.get(i).type())));
      }
      rows.add(values);
    }
    return rows;
  }

  /** Returns a value that equals any other spelling of itself, as 10 does 10.00. */
  private static @Nullable Object comparable(@Nullable Object value) {
    return mapLeaves(
        value,
        leaf ->
            leaf instanceof Long || leaf instanceof BigDecimal
                ? new BigDecimal(
                    new BigDecimal(leaf.toString()).stripTrailingZeros().toPlainString())
                : leaf);
  }

  /** Returns what two rows must share exactly to be the same. */
  private static Object key(List<@Nullable Object> row) {
    return requireNonNull(mapLeaves(row, leaf -> leaf instanceof Double ? Double.class : leaf));
  }

  private static @Nullable Object mapLeaves(@Nullable Object value, UnaryOperator<Object> change) {
    if (value instanceof List<?> items) {
      return Lists.map(items, item -> mapLeaves(item, change));
    } else if (value instanceof Map<?, ?> members) {
      Map<Object, @Nullable Object> changed = new LinkedHashMap<>();
      members.forEach((name, member) -> changed.put(name, mapLeaves(member, change)));
      return changed;
    }
    return value == null ? null : change.apply(value);
  }

  private static boolean isSame(@Nullable Object wanted, @Nullable Object actual) {
    if (wanted instanceof Double one && actual instanceof Double other && Double.isFinite(one)) {
      return Math.abs(one - other) <= TOLERANCE * (one == 0 ? 1 : Math.abs(one));
    } else if (wanted instanceof List<?> ours && actual instanceof List<?> theirs) {
      return ours.size() == theirs.size()
          && IntStream.range(0, ours.size()).allMatch(i -> isSame(ours.get(i), theirs.get(i)));
    } else if (wanted instanceof Map<?, ?> ours && actual instanceof Map<?, ?> theirs) {
      return ours.keySet().stream().allMatch(name -> isSame(ours.get(name), theirs.get(name)));
    }
    return Objects.equals(wanted, actual);
  }

  /** Takes the pairs of near rows out of both lists, the nearest first. */
  private List<TestResult.ChangedRow> pairOff(
      List<List<@Nullable Object>> missing, List<List<@Nullable Object>> unexpected) {
    List<TestResult.ChangedRow> pairs = new ArrayList<>();
    boolean isOnlyPair = missing.size() == 1 && unexpected.size() == 1;
    int most = isOnlyPair ? columns.size() : columns.size() / 2;
    for (int distance = 1; distance <= most; distance++) {
      int allowed = distance;
      for (List<@Nullable Object> row : missing.stream().limit(MOST_PAIRED).toList()) {
        List<@Nullable Object> near =
            unexpected.stream()
                .limit(MOST_PAIRED)
                .filter(other -> differing(row, other).size() <= allowed)
                .findFirst()
                .orElse(null);
        if (near != null) {
          pairs.add(new TestResult.ChangedRow(shown(row), shown(near), differing(row, near)));
          missing.remove(row);
          unexpected.remove(near);
        }
      }
    }
    return pairs;
  }

  private List<String> differing(List<@Nullable Object> wanted, List<@Nullable Object> actual) {
    return IntStream.range(0, columns.size())
        .filter(i -> !isSame(wanted.get(i), actual.get(i)))
        .mapToObj(i -> columns.get(i).name())
        .toList();
  }

  private Map<String, @Nullable Object> shown(List<@Nullable Object> row) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.get(i);
      Type type = columns.get(i).type();
      values.put(
          columns.get(i).name(),
          value instanceof WrittenValues.Misfit misfit
              ? WrittenValues.text(misfit.written())
              : value instanceof BigDecimal number
                  ? number.setScale(Math.max(number.scale(), type.scale()))
                  : Json.plain(value));
    }
    return values;
  }
}
