package dev.weir.core.builtin;

import static dev.weir.core.check.Param.TEXT_COLUMN;

import dev.weir.core.check.Bounds;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.UserRegex;
import java.util.List;
import java.util.Locale;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Declares the checks of how a column's values are written. */
final class TextChecks {
  enum Match {
    ANY,
    ALL
  }

  private static final Param<List<String>> REGEX =
      Param.several(
          "regex", "One or more regular expressions, in Python's syntax.", TextChecks::regex);
  private static final Param<List<String>> PATTERN =
      Param.texts(
          "pattern", "One or more patterns, in which `%` is any text and `_` any one character.");
  private static final Param<Match> MATCH =
      Param.choice("match", "Whether a value must match any of several, or all.", Match.class)
          .orElse(Match.ANY);
  private static final Param<List<String>> ALSO =
      Param.texts("also", "Further placeholders.").orElse(List.of());

  private static final String SPACES =
      "\\t\\n\\r\\f\\v \u0085\u00A0\u1680\u2000-\u200B\u2028\u2029\u202F\u205F\u3000\uFEFF";

  // NA is not listed, because it is also Namibia and North America.
  private static final List<String> PLACEHOLDERS =
      List.of(
          "n/a",
          "n.a.",
          "#n/a",
          "null",
          "none",
          "nil",
          "nan",
          "undefined",
          "unknown",
          "missing",
          "empty",
          "tbd",
          "todo",
          "xxx",
          "-",
          "--",
          "---",
          "?",
          "??",
          "???",
          ".",
          "\\n",
          "0000-00-00",
          "0001-01-01",
          "1900-01-01",
          "9999-12-31",
          "н/д",
          "нет данных",
          "не указано");

  static final CheckType MATCHES =
      CheckType.builtIn(
              "matches",
              "A regular expression is found in each value. Anchor it with `^` and `$` to match the"
                  + " whole.")
          .params(TEXT_COLUMN, REGEX, MATCH)
          .says(
              args ->
                  args.get(TEXT_COLUMN) + " must match " + listed(args.get(REGEX), args.get(MATCH)))
          .example("matches: {column: sku, regex: '^SKU-\\d{3}$'}", "sku;SKU-001", "sku;SKU-1")
          .perValue((on, column) -> matches(Fn.SEARCH, column, on.get(REGEX), on.get(MATCH)));

  static final CheckType NOT_MATCHES =
      CheckType.builtIn("not_matches", "No regular expression is found in any value.")
          .params(TEXT_COLUMN, REGEX)
          .says(
              args ->
                  args.get(TEXT_COLUMN) + " must not match " + listed(args.get(REGEX), Match.ANY))
          .example("not_matches: {column: name, regex: ['^\\s', '\\d']}", "name;lamp", "name;lamp2")
          .perValue((on, column) -> Sql.not(matches(Fn.SEARCH, column, on.get(REGEX), Match.ANY)));

  static final CheckType LIKE =
      CheckType.builtIn(
              "like", "Each value matches a SQL LIKE pattern as a whole, letter case included.")
          .params(TEXT_COLUMN, PATTERN, MATCH)
          .says(
              args ->
                  args.get(TEXT_COLUMN)
                      + " must be like "
                      + listed(args.get(PATTERN), args.get(MATCH)))
          .example("like: {column: sku, pattern: 'SKU-%'}", "sku;SKU-1", "sku;sku-1")
          .perValue((on, column) -> matches(Fn.LIKE, column, on.get(PATTERN), on.get(MATCH)));

  static final CheckType NOT_LIKE =
      CheckType.builtIn("not_like", "No value matches a SQL LIKE pattern.")
          .params(TEXT_COLUMN, PATTERN)
          .says(
              args ->
                  args.get(TEXT_COLUMN)
                      + " must not be like "
                      + listed(args.get(PATTERN), Match.ANY))
          .example("not_like: {column: sku, pattern: 'TEST%'}", "sku;SKU-1", "sku;TEST-1")
          .perValue((on, column) -> Sql.not(matches(Fn.LIKE, column, on.get(PATTERN), Match.ANY)));

  static final CheckType LENGTH =
      CheckType.builtIn(
              "length",
              "The number of characters (code points) in each value, or of elements in each list,"
                  + " lies in a range.")
          .params(TEXT_COLUMN)
          .bounded()
          .says(args -> args.fill("the length of {column} must be ") + Bounds.of(args))
          .example("length: {column: zip, min: 5, max: 5}", "zip;01067", "zip;1067")
          .perValue((on, column) -> Bounds.of(on.args()).numeric().contain(length(column)));

  static final CheckType NOT_BLANK =
      CheckType.builtIn("not_blank", "No value is missing, empty or only white space.")
          .params(TEXT_COLUMN)
          .says("{column} must not be blank")
          .example("not_blank: name", "id,name;1,a", "id,name;1,\"  \"")
          .perRow(on -> on.rule(Sql.TRUE, hasContent(on.column()), List.of(on.column())));

  static final CheckType NOT_PLACEHOLDER =
      CheckType.builtIn(
              "not_placeholder",
              "No value is, in any letter case, a stand-in for a missing one: "
                  + PLACEHOLDERS.stream().collect(Collectors.joining("`, `", "`", "`.")))
          .params(TEXT_COLUMN, ALSO)
          .says("{column} must not be a placeholder such as N/A")
          .example("not_placeholder: city", "city;Oslo", "city;Oslo;N/A")
          .perValue(
              (on, column) ->
                  Sql.not(
                      Sql.in(
                          Sql.call(Fn.LOWER, column.text().trim()),
                          Sql.concat(PLACEHOLDERS, on.get(ALSO)).stream()
                              .map(word -> Sql.literal(word.strip().toLowerCase(Locale.ROOT)))
                              .toList())));

  static final List<CheckType> ALL =
      List.of(MATCHES, NOT_MATCHES, LIKE, NOT_LIKE, LENGTH, NOT_BLANK, NOT_PLACEHOLDER);

  private TextChecks() {}

  private static Operand length(Operand column) {
    boolean isList = column.type().kind() == Type.Kind.LIST;
    Expr length = isList ? Sql.call(Fn.SIZE, column.value()) : column.text().length();
    return new Operand(column.name(), length, Type.BIGINT);
  }

  private static Expr hasContent(Operand column) {
    Expr visible = Sql.literal("[^" + SPACES + "]");
    return Sql.and(Sql.not(column.isMissing()), Sql.call(Fn.SEARCH, column.text(), visible));
  }

  private static Expr matches(Fn how, Operand column, List<String> patterns, Match match) {
    Stream<Expr> each =
        patterns.stream().map(pattern -> Sql.call(how, column.text(), Sql.literal(pattern)));
    return match == Match.ALL ? Sql.and(each) : Sql.or(each);
  }

  private static String listed(List<String> patterns, Match match) {
    return String.join(match == Match.ALL ? " and " : " or ", patterns);
  }

  private static String regex(Node node) {
    try {
      UserRegex.compile(node.text());
      return node.text();
    } catch (PatternSyntaxException e) {
      throw node.error(
          "'" + node.text() + "' is not a regular expression: " + e.getDescription() + ".");
    }
  }
}
