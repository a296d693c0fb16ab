package dev.weir.testkit;

import static dev.weir.testkit.EdgeCaseTable.ALL;
import static dev.weir.testkit.EdgeCaseTable.DIGITS;
import static dev.weir.testkit.EdgeCaseTable.FLAG;
import static dev.weir.testkit.EdgeCaseTable.GROUP;
import static dev.weir.testkit.EdgeCaseTable.NUMBERS;
import static dev.weir.testkit.EdgeCaseTable.TIMES;
import static dev.weir.testkit.EdgeCaseTable.WORDS;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.testkit.EdgeCaseTable.Column;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Makes random checks on an {@link EdgeCaseTable} and a second one named {@code other}. */
final class RandomChecks {
  private static final List<String> REGEXES =
      List.of(
          "^\\w+$",
          "\\W",
          "\\d",
          "^\\s*$",
          "\\S\\s",
          "b$",
          "a$",
          "b\\Z",
          "^.$",
          "a.b",
          "(?s)a.b",
          "(?i)^[ék]",
          "(?i)ss|σ",
          "^[a-z]+$",
          "[^a]",
          "[é-я]",
          "[^ -~]",
          "[\\w-]{2,}",
          "\\bb",
          "^(?!a)",
          "(?<=a)b",
          "(.)\\1",
          "(?P<x>a)|\\\\",
          "^SKU-\\d{3}$",
          "a{,1}?%",
          "'|\"",
          "[]_[]",
          "(?m)^b");
  private static final List<String> PATTERNS = List.of("a%", "_", "a_b", "%\\%", "A%", "%'%", "__");

  private final SplittableRandom random;
  private final List<String> entries = new ArrayList<>();

  RandomChecks(SplittableRandom random) {
    this.random = random;
  }

  List<String> all() {
    for (int round = 0; round < 2; round++) {
      ofValues();
      ofText();
      ofMeasures();
      ofPairs(NUMBERS);
      ofPairs(round == 0 ? TIMES : List.of(WORDS, GROUP, DIGITS));
      ofKeys();
    }
    if (random.nextBoolean()) {
      entries.add(
          Json.compact(
              Map.of(
                  "not_null",
                  pick(ALL).name(),
                  "name",
                  "sets_aside",
                  "on_fail",
                  "quarantine",
                  "mostly",
                  0)));
    }
    return entries;
  }

  private void ofValues() {
    for (Column column : List.of(pick(NUMBERS), pick(TIMES), pick(ALL), WORDS)) {
      add("not_null", "column", column);
      add(
          pick(List.of("in", "not_in")),
          "column",
          column,
          "values",
          List.of(value(column), value(column)));
      if (!column.type().equals(Type.BOOLEAN)) {
        add("between", "column", column, pick(List.of("min", "max")), value(column));
      }
    }
    add("between", "column", DIGITS, "min", 1, "max", 2);
  }

  private void ofText() {
    for (int i = 0; i < 4; i++) {
      add(pick(List.of("matches", "not_matches")), "column", WORDS, "regex", pick(REGEXES));
    }
    add("like", "column", WORDS, "pattern", pick(PATTERNS));
    add("length", "column", pick(ALL), "max", 1 + random.nextInt(4));
    add("not_blank", "column", WORDS);
    add("not_placeholder", "column", WORDS, "also", List.of("k", "é"));
    add("format", "column", WORDS, "format", "email");
    add("json", "column", WORDS);
  }

  private void ofMeasures() {
    for (String measure : List.of("sum", "mean", "median", "stdev")) {
      add(measure, "column", pick(Sql.concat(NUMBERS, List.of(DIGITS))), "min", 0.123);
    }
    Column ordered = pick(Sql.concat(NUMBERS, TIMES, List.of(WORDS)));
    add(pick(List.of("min", "max")), "column", ordered, "min", value(ordered));
    add("distinct_count", "column", pick(ALL), "min", 4);
    add("present_share", "column", pick(ALL), "min", 0.8);
    Column listed = pick(ALL);
    add("distinct_values", "column", listed, "values", List.of(value(listed)), "must", "contain");
    add("most_common", "column", listed, "values", List.of(value(listed)));
    add(
        "quantiles",
        "column",
        pick(NUMBERS),
        "ranges",
        List.of(Map.of("at", pick(List.of(0.0, 0.1, 0.3, 0.5, 0.7, 1.0)), "max", 1)));
    add("no_outliers", "column", pick(NUMBERS));
    add("z_score", "column", pick(NUMBERS), "below", 1.234);
  }

  private void ofPairs(List<Column> family) {
    Column one = pick(family);
    Column other = pick(Lists.filter(family, column -> !column.equals(one)));
    add("equal", "columns", List.of(one.name(), other.name()));
    add("greater", "column", one, "than", other);
    add("all_different", "columns", List.of(one.name(), other.name()));
  }

  private void ofKeys() {
    Column key =
        pick(Lists.filter(ALL, column -> !column.equals(GROUP) && !column.name().contains(".")));
    add("unique", "columns", key);
    add("unique", "columns", List.of(key.name(), GROUP.name()));
    add("references", "columns", key, "to", "other." + key.name());
    add(
        "references",
        "columns",
        List.of(key.name(), GROUP.name()),
        "to",
        List.of("other." + key.name(), "other." + GROUP.name()));
    add("depends_on", "column", key, "on", GROUP);
    add("increasing", "column", pick(Sql.concat(NUMBERS, TIMES, List.of(WORDS))));
    add("no_gaps", "column", pick(Sql.concat(NUMBERS, TIMES)));
  }

  /** Takes the arguments as names and values in turn. Some checks are grouped or filtered. */
  private void add(String check, Object... arguments) {
    Map<Object, Object> named = new LinkedHashMap<>();
    for (int i = 0; i < arguments.length; i += 2) {
      named.put(
          arguments[i],
          arguments[i + 1] instanceof Column column ? column.name() : arguments[i + 1]);
    }
    Map<String, Object> entry = new LinkedHashMap<>(Map.of(check, named));
    entry.put("name", "check_" + entries.size());
    if (random.nextInt(4) == 0) {
      entry.put("by", pick(List.of(GROUP, FLAG)).name());
    }
    if (random.nextInt(6) == 0) {
      entry.put("where", "kept");
    }
    entries.add(Json.compact(entry));
  }

  private Object value(Column column) {
    String value = pick(Lists.filter(column.values(), text -> !text.matches("NaN|-?Infinity")));
    return column.type().isNumber() ? new BigDecimal(value) : value;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
