package dev.weir.interop.gx;

import dev.weir.core.Json;
import dev.weir.core.WeirException;
import dev.weir.core.check.Ref;
import dev.weir.core.check.RowFilter;
import dev.weir.core.config.Node;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads {@code row_condition} in each of its forms. */
final class RowConditionReader {
  static final String KEY = "row_condition";

  private static final List<String> PARSERS =
      List.of("pandas", "spark", "great_expectations", "great_expectations__experimental__");
  private static final String PASS_THROUGH = "pass_through";
  private static final List<String> TYPES =
      List.of("comparison", "nullity", "and", "or", PASS_THROUGH);
  private static final List<String> OPERATORS =
      List.of("==", "!=", "<", "<=", ">", ">=", "IN", "NOT_IN");

  private RowConditionReader() {}

  static @Nullable RowFilter read(Node kwargs) {
    Node condition = kwargs.get(KEY).orElse(null);
    if (condition == null || condition.toString().isBlank()) {
      return null;
    }
    String parser =
        kwargs.get("condition_parser").map(name -> name.oneOf("parser", PARSERS)).orElse("");
    boolean isObject = condition.kind() == Node.Kind.MAP;
    if (isObject && !type(condition).equals(PASS_THROUGH)) {
      return RowCondition.of(source(condition), condition, RowCondition.Logic.SQL);
    }
    Node text = isObject ? filter(condition) : condition;
    if (parser.equals("spark")) {
      // Spark puts text in double quotes and names in backticks, which other SQL would misread.
      boolean isQuoted = text.text().contains("\"") || text.text().contains("`");
      return isQuoted ? queryOrSql(text, RowCondition.Logic.SQL) : sql(text);
    }
    // What is passed through was written for pandas or for Spark, and the suite may not say which.
    return isObject && !parser.equals("pandas")
        ? queryOrSql(text, RowCondition.Logic.PANDAS)
        : RowCondition.of(text);
  }

  private static RowFilter queryOrSql(Node condition, RowCondition.Logic logic) {
    try {
      return RowCondition.of(condition.text(), condition, logic);
    } catch (WeirException notQuery) {
      return sql(condition);
    }
  }

  private static RowFilter sql(Node condition) {
    return new RowFilter.InSql(Ref.Code.of(condition, false));
  }

  /** Writes a condition object in Great Expectations' own syntax, which reports also show. */
  private static String source(Node condition) {
    String type = type(condition);
    return switch (type) {
      case "comparison" -> {
        condition.allowing(List.of("type", "column", "operator", "parameter"));
        String operator = condition.require("operator").oneOf("operator", OPERATORS);
        yield String.join(
            " ",
            column(condition),
            operator.toLowerCase(Locale.ROOT).replace('_', ' '),
            Json.compact(condition.require("parameter").plain()));
      }
      case "nullity" -> {
        condition.allowing(List.of("type", "column", "is_null"));
        yield column(condition)
            + (condition.require("is_null").bool() ? ".isnull()" : ".notnull()");
      }
      case PASS_THROUGH -> filter(condition).text();
      default -> {
        Node parts = condition.allowing(List.of("type", "conditions")).require("conditions");
        yield parts.oneOrMore().stream()
            .map(part -> part.has("column") ? source(part) : "(" + source(part) + ")")
            .collect(Collectors.joining(" " + type + " "));
      }
    };
  }

  private static String type(Node condition) {
    return condition.require("type").oneOf("type of condition", TYPES);
  }

  private static Node filter(Node condition) {
    return condition
        .allowing(List.of("type", "pass_through_filter"))
        .require("pass_through_filter");
  }

  private static String column(Node condition) {
    return "col(" + Json.compact(condition.require("column").require("name").text()) + ")";
  }
}
