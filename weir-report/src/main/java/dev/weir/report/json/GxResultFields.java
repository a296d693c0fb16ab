package dev.weir.report.json;

import static dev.weir.report.json.GxValidationJson.object;
import static dev.weir.report.json.GxValidationJson.percent;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a check's {@code result}, with the fields that Great Expectations gives its kind. */
final class GxResultFields {
  private GxResultFields() {}

  static Map<String, @Nullable Object> of(CheckResult result, @Nullable Check check, String data) {
    if (result.rows() != null) {
      return rows(result, result.rows(), check, data);
    }
    if (check == null || result.stopped() || result.check().equals("has_column")) {
      return Map.of();
    }
    if (result.check().equals("same_rows") && result.observed() instanceof Map<?, ?> counts) {
      long longer = Math.max(count(counts, "self"), count(counts, "other"));
      long unmatched = longer - count(counts, "both");
      return object(
          "unexpected_count", unmatched,
          "unexpected_percent", percent(unmatched, Math.max(1, longer)),
          "observed_value", counts);
    }
    Map<String, @Nullable Object> fields = object("observed_value", result.observed());
    if (result.check().equals("sql")) {
      fields.put("details", object("unexpected_rows", Lists.map(result.samples(), Sample::values)));
    }
    return fields;
  }

  private static Map<String, @Nullable Object> rows(
      CheckResult result, RowCounts rows, @Nullable Check check, String data) {
    boolean isPair =
        check != null
            && check.expectation() != null
            && check.expectation().config().require("kwargs").has("column_A");
    List<@Nullable Object> values = new ArrayList<>();
    for (Sample sample : result.samples()) {
      Map<String, @Nullable Object> row = sample.values();
      values.add(
          isPair
              ? Lists.map(result.columns(), row::get)
              : row.size() == 1 ? row.values().iterator().next() : row);
    }
    Map<String, @Nullable Object> fields =
        object(
            "element_count", rows.total(),
            "unexpected_count", rows.failed(),
            "unexpected_percent", percent(rows.failed(), rows.judged()),
            "partial_unexpected_list", values);
    if (!result.check().equals("not_null") && !result.check().equals("is_null")) {
      fields.put("missing_count", rows.skipped());
      fields.put("missing_percent", percent(rows.skipped(), rows.total()));
      fields.put("unexpected_percent_total", percent(rows.failed(), rows.total()));
      fields.put("unexpected_percent_nonmissing", percent(rows.failed(), rows.judged()));
    }
    fields.put("partial_unexpected_counts", counts(values));
    // Only in one Parquet file is a line a row: in text, headers and line breaks count too.
    String name = data.toLowerCase(Locale.ROOT);
    if ((name.endsWith(".parquet") || name.endsWith(".pq"))
        && result.samples().stream().allMatch(sample -> sample.file() == null)) {
      fields.put(
          "partial_unexpected_index_list",
          Lists.map(result.samples(), sample -> sample.line() == null ? null : sample.line() - 1));
    }
    return fields;
  }

  /** Counts the values, and sorts them by frequency and then by value. */
  private static List<Map<String, @Nullable Object>> counts(List<@Nullable Object> values) {
    List<@Nullable Object> sorted = new ArrayList<>();
    for (Object value : values) {
      sorted.add(value instanceof Map<?, ?> row ? new ArrayList<>(row.values()) : value);
    }
    sorted.sort(
        Comparator.<@Nullable Object>comparingDouble(
                value -> value instanceof Number number ? number.doubleValue() : Double.NaN)
            .thenComparing(Json::text));
    Map<@Nullable Object, Integer> counts = new LinkedHashMap<>();
    sorted.forEach(value -> counts.merge(value, 1, Integer::sum));
    return counts.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(count -> object("value", count.getKey(), "count", count.getValue()))
        .toList();
  }

  private static long count(Map<?, ?> counts, String key) {
    return counts.get(key) instanceof Number number ? number.longValue() : 0;
  }
}
