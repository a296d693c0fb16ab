package dev.weir.core.catalog;

import static dev.weir.core.check.Param.TEXT_COLUMN;

import dev.weir.core.check.CheckType;
import dev.weir.core.check.Param;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.UserRegex;
import java.util.List;
import java.util.regex.PatternSyntaxException;

/** Checks of how a column's values are written. */
final class TextChecks {
  private static final Param<String> REGEX =
      Param.of(
          "regex",
          "A regular expression, in Python's syntax.",
          Param.Shape.TEXT,
          TextChecks::regex);

  static final CheckType MATCHES =
      CheckType.named(
              "matches",
              "A regular expression is found in each value. Anchor it with `^` and `$` to match the"
                  + " whole.")
          .params(TEXT_COLUMN, REGEX)
          .says(args -> args.get(TEXT_COLUMN) + " must match " + args.get(REGEX))
          .example("matches: {column: sku, regex: '^SKU-\\d{3}$'}", "sku;SKU-001", "sku;SKU-1")
          .perValue((on, column) -> Sql.call(Fn.SEARCH, column.text(), Sql.literal(on.get(REGEX))));

  static final List<CheckType> ALL = List.of(MATCHES);

  private TextChecks() {}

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
