package dev.weir.spark;

import dev.weir.core.engine.EngineException;
import dev.weir.core.sql.SqlTokens;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.QueryContext;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.trees.SQLQueryContext;
import scala.Option;

/** Finds where in a statement one of Spark's errors lies. Spark counts code points. */
final class SparkErrorPositions {
  private static final List<String> WEAKEST_OPERATORS_FIRST =
      List.of("=|==|<=>|<>|!=|<=?|>=?", "\\+|-|\\|\\|", "\\*|/|%", "::");

  private SparkErrorPositions() {}

  /** Returns the failure, pointing at the place that Spark's error names. */
  static EngineException note(Throwable error, EngineException failure) {
    if (error instanceof ParseException syntax) {
      // Its context is the whole statement, so only its line and column tell the place.
      String sql = syntax.command().getOrElse(() -> "");
      int start = 0;
      for (int line = 1; line < number(syntax.line()); line++) {
        start = sql.indexOf('\n', start) + 1;
      }
      int column = number(syntax.startPosition());
      return column < 0
          ? failure
          : failure.pointingAtCodePoint(sql, sql.codePointCount(0, start) + column);
    }
    if (error instanceof SparkThrowable own) {
      for (QueryContext each : own.getQueryContext()) {
        if (each instanceof SQLQueryContext context && context.isValid()) {
          String sql = context.sqlText().get();
          int length = sql.codePointCount(0, sql.length());
          int start =
              sql.offsetByCodePoints(0, Math.min(length, number(context.originStartIndex())));
          int end =
              sql.offsetByCodePoints(0, Math.min(length, number(context.originStopIndex()) + 1));
          return failure.pointingAt(sql, start + operatorIn(sql.substring(start, end)));
        }
      }
    }
    return failure;
  }

  private static int number(Option<Object> value) {
    return value.isDefined() ? (Integer) value.get() : -1;
  }

  /**
   * Spark names a whole expression. In {@code a / b} the operator is at fault, and {@code a} may
   * stand on another line, or be the argument of a macro that has the operator.
   */
  private static int operatorIn(String expression) {
    SqlTokens tokens = SqlTokens.of(expression);
    List<Integer> outer =
        IntStream.range(0, tokens.size()).filter(at -> tokens.parent(at) < 0).boxed().toList();
    if (outer.stream()
        .anyMatch(
            at ->
                tokens.is(at, ",", "select", "case", "by", "and", "or", "in", "between", "like"))) {
      return 0;
    }
    return WEAKEST_OPERATORS_FIRST.stream()
        .flatMap(
            operator ->
                outer.stream()
                    .filter(at -> tokens.key(at).matches(operator))
                    .max(Integer::compare)
                    .stream())
        .map(at -> tokens.get(at).start())
        .findFirst()
        .orElse(0);
  }
}
