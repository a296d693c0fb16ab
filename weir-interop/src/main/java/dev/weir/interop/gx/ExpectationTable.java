package dev.weir.interop.gx;

import static java.util.Objects.requireNonNull;

import dev.weir.core.config.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Lists every Great Expectations expectation, with the Weir check that it becomes. */
final class ExpectationTable {
  private static final Map<String, String> PAIR_SKIPS =
      Map.of(
          "both_values_are_missing", "all_missing",
          "either_value_is_missing", "any_missing",
          "neither", "never");
  private static final Map<String, String> ROW_SKIPS =
      Map.of(
          "all_values_are_missing", "all_missing",
          "any_value_is_missing", "any_missing",
          "never", "never");

  /** Great Expectations lists these but cannot run them. Each maps to what to use instead. */
  private static final Map<String, String> UNUSABLE =
      Map.of(
          "expect_multicolumn_values_to_be_unique",
          "expect_select_column_values_to_be_unique_within_record",
          "expect_column_chisquare_test_p_value_to_be_greater_than",
          "expect_column_kl_divergence_to_be_less_than",
          "expect_column_bootstrapped_ks_test_p_value_to_be_greater_than",
          "Weir's check drift",
          "expect_column_parameterized_distribution_ks_test_p_value_to_be_greater_than",
          "Weir's check drift",
          "expect_column_pair_cramers_phi_value_to_be_less_than",
          "Weir's check correlation or depends_on");

  private static final Map<String, ExpectationMapping> TABLE = new LinkedHashMap<>();

  static {
    values();
    text();
    measures();
    severalColumns();
    table();
  }

  private ExpectationTable() {}

  static Collection<ExpectationMapping> all() {
    return TABLE.values();
  }

  static ExpectationMapping named(Node type) {
    // Version 0.18 has capitals in expect_column_pair_values_A_to_be_greater_than_B.
    String name = type.text().toLowerCase(Locale.ROOT);
    if (UNUSABLE.containsKey(name)) {
      String start =
          "Great Expectations lists " + name + " but cannot run it, and neither can Weir.";
      throw type.error(start + " Use " + UNUSABLE.get(name) + ".");
    }
    return requireNonNull(
        TABLE.get(TABLE.containsKey(name) ? name : type.oneOf("expectation", TABLE.keySet())));
  }

  private static void values() {
    column("values_to_be_null", "is_null");
    column("values_to_not_be_null", "not_null");
    add("expect_column_values_to_be_unique", "unique").needs("column", "columns");
    column("values_to_be_between", "between").bounds().mayParseTimes();
    ExpectationMapping anyValue =
        instead("not_in").needs("column", "column").sets("values", List.of());
    column("values_to_be_in_set", "in").needs("value_set", "values").ifNull("value_set", anyValue);
    column("values_to_not_be_in_set", "not_in")
        .needs("value_set", "values")
        .ifNull("value_set", anyValue);
    column("values_to_be_increasing", "increasing").takes("strictly", "strictly").mayParseTimes();
    column("values_to_be_decreasing", "decreasing").takes("strictly", "strictly").mayParseTimes();
    column("value_z_scores_to_be_less_than", "z_score")
        .needs("threshold", "below")
        .takes("double_sided", "two_sided");
    column("values_to_not_be_outliers", "no_outliers")
        .takes("method", "method")
        .takes("multiplier", "multiplier");
    // A column's values all have one type, so `mostly` has nothing to tolerate.
    column("values_to_be_of_type", "of_type").needs("type_", "types").ignores("mostly");
    column("values_to_be_in_type_list", "of_type")
        .needs("type_list", "types")
        .ignores("mostly")
        .ifNull("type_list", instead("has_column").needs("column", "column"));
    column("type_to_be", "of_type").needs("type_", "types");
  }

  private static void text() {
    column("value_lengths_to_be_between", "length").bounds();
    column("value_lengths_to_equal", "length").exactly("value");
    column("values_to_match_regex", "matches").needs("regex", "regex");
    column("values_to_not_match_regex", "not_matches").needs("regex", "regex");
    column("values_to_match_regex_list", "matches")
        .needs("regex_list", "regex")
        .takes("match_on", "match");
    column("values_to_not_match_regex_list", "not_matches").needs("regex_list", "regex");
    column("values_to_match_like_pattern", "like").needs("like_pattern", "pattern");
    column("values_to_not_match_like_pattern", "not_like").needs("like_pattern", "pattern");
    column("values_to_match_like_pattern_list", "like")
        .needs("like_pattern_list", "pattern")
        .takes("match_on", "match");
    column("values_to_not_match_like_pattern_list", "not_like")
        .needs("like_pattern_list", "pattern");
    column("values_to_be_json_parseable", "json");
    column("values_to_match_json_schema", "json_schema").needs("json_schema", "schema");
    column("values_to_be_dateutil_parseable", "date_like");
    column("values_to_match_strftime_format", "strftime").needs("strftime_format", "format");
  }

  private static void measures() {
    column("min_to_be_between", "min").optionalBounds().mayParseTimes();
    column("max_to_be_between", "max").optionalBounds().mayParseTimes();
    column("sum_to_be_between", "sum").optionalBounds();
    column("mean_to_be_between", "mean").optionalBounds();
    column("median_to_be_between", "median").optionalBounds();
    column("stdev_to_be_between", "stdev").optionalBounds();
    column("unique_value_count_to_be_between", "distinct_count").optionalBounds();
    column("proportion_of_unique_values_to_be_between", "distinct_share").optionalBounds();
    column("proportion_of_non_null_values_to_be_between", "present_share").optionalBounds();
    column("distinct_values_to_be_in_set", "distinct_values")
        .takes("value_set", "values")
        .sets("must", "within")
        .ifNull(
            "value_set",
            instead("distinct_values")
                .needs("column", "column")
                .sets("values", List.of())
                .sets("must", "contain"));
    distinct("to_contain_set", "contain");
    distinct("to_equal_set", "equal");
    column("most_common_value_to_be_in_set", "most_common")
        .needs("value_set", "values")
        .takes("ties_okay", "ties");
    column("quantile_values_to_be_between", "quantiles")
        .needs("quantile_ranges", "ranges", ExpectationTable::quantileRanges)
        .ignores("allow_relative_error");
    column("kl_divergence_to_be_less_than", "kl_divergence")
        .takes("partition_object", "expected")
        .takes("threshold", "max")
        .takes("tail_weight_holdout", "tail_holdout")
        .takes("internal_weight_holdout", "inner_holdout")
        .ignores("bucketize_data");
  }

  private static void severalColumns() {
    List<String> pair = List.of("column_A", "column_B");
    pair("to_be_equal", "equal").needs(pair, "columns");
    pair("a_to_be_greater_than_b", "greater")
        .needs("column_A", "column")
        .needs("column_B", "than")
        .takes("or_equal", "or_equal")
        .mayParseTimes();
    pair("to_be_in_set", "combination_in")
        .needs(pair, "columns")
        .needs("value_pairs_set", "values");
    columns("compound_columns_to_be_unique", "unique");
    columns("select_column_values_to_be_unique_within_record", "all_different");
    columns("multicolumn_sum_to_equal", "adds_up").needs("sum_total", "total");
    columns("multicolumn_values_to_be_equal", "equal")
        .sets("skip_if", "never")
        .sets("nulls_equal", true);
  }

  private static void table() {
    ExpectationMapping anyColumns =
        instead("has_columns").sets("names", List.of()).sets("must", "contain");
    column("to_exist", "has_column").takes("column_index", "index");
    add("expect_table_row_count_to_equal", "row_count").exactly("value");
    add("expect_table_row_count_to_be_between", "row_count").optionalBounds();
    add("expect_table_row_count_to_equal_other_table", "same_count")
        .needs("other_table_name", "as");
    add("expect_table_column_count_to_equal", "column_count").exactly("value");
    add("expect_table_column_count_to_be_between", "column_count").optionalBounds();
    add("expect_table_columns_to_match_ordered_list", "has_columns")
        .takes("column_list", "names")
        .sets("must", "ordered")
        .ifNull("column_list", anyColumns);
    add("expect_table_columns_to_match_set", "has_columns")
        .takes("column_set", "names")
        .sets("names", List.of())
        .takes("exact_match", "must", exact -> exact.withValue(exact.bool() ? "equal" : "contain"))
        .nullIsFalse("exact_match");
    add("unexpected_rows_expectation", "sql")
        .needs("unexpected_rows_query", "query", ExpectationTable::query);
    add("expect_query_results_to_match_comparison", "same_rows")
        .needs("base_query", "query", ExpectationTable::query)
        .needs("comparison_query", "as", ExpectationTable::query)
        .takes("mostly", "share")
        .ignores("comparison_data_source_name");
  }

  private static ExpectationMapping add(String expectation, String check) {
    ExpectationMapping row = new ExpectationMapping(expectation, check);
    TABLE.put(expectation, row);
    return row;
  }

  private static ExpectationMapping instead(String check) {
    return new ExpectationMapping("the expectation", check);
  }

  private static ExpectationMapping column(String ending, String check) {
    return add("expect_column_" + ending, check).needs("column", "column");
  }

  private static ExpectationMapping distinct(String ending, String must) {
    return column("distinct_values_" + ending, "distinct_values")
        .needs("value_set", "values")
        .sets("must", must);
  }

  private static ExpectationMapping pair(String ending, String check) {
    return add("expect_column_pair_values_" + ending, check)
        .takes("ignore_row_if", "skip_if", PAIR_SKIPS);
  }

  private static ExpectationMapping columns(String ending, String check) {
    return add("expect_" + ending, check)
        .needs("column_list", "columns")
        .takes("ignore_row_if", "skip_if", ROW_SKIPS);
  }

  /** A query is a Python template, in which a brace is doubled. */
  private static Node query(Node template) {
    return template.withValue(template.text().replace("{{", "{").replace("}}", "}"));
  }

  private static Node quantileRanges(Node both) {
    both.allowing(List.of("quantiles", "value_ranges"));
    List<Node> quantiles = both.require("quantiles").items();
    List<Node> ranges = both.require("value_ranges").items();
    if (quantiles.size() != ranges.size()) {
      throw both.error("give one of value_ranges for each of quantiles.");
    }
    List<Node> joined = new ArrayList<>();
    for (Node range : ranges) {
      List<Node> ends = range.items();
      if (ends.size() != 2) {
        throw range.error("a range is [min, max], with null for an open end.");
      }
      Node at = quantiles.get(joined.size());
      joined.add(range.withValue(Map.of("at", at, "min", ends.get(0), "max", ends.get(1))));
    }
    return both.withValue(joined);
  }
}
