package dev.weir.interop.export;

import dev.weir.core.Names;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.Check;
import dev.weir.core.check.GxExpectation;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Ref;
import dev.weir.core.check.RowFilter;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Type;
import dev.weir.interop.odcs.OdcsFormat;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes checks as the {@code quality} rules of ODCS. */
final class OdcsRuleExporter {
  private final ChecksToExport rest;
  private final Map<String, Object> definitions = new LinkedHashMap<>();

  OdcsRuleExporter(ChecksToExport rest) {
    this.rest = rest;
  }

  static Map<String, Object> validValues(Check in, @Nullable Type type) {
    // Other readers would take 007 for seven.
    List<?> values =
        type != null && type.isText()
            ? ChecksToExport.values(in).stream().map(Node::text).toList()
            : ChecksToExport.values(in);
    Map<String, Object> rule =
        OrderedMap.of("metric", "invalidValues", "arguments", Map.of("validValues", values));
    rule.put("mustBe", 0);
    return rule;
  }

  /** All checks that are left, in their order, which decides what a quarantine sees. */
  List<Object> ofTable() {
    List<Object> rules = new ArrayList<>();
    rest.take(
            "row_count",
            List.of(),
            check -> Optional.of(Bounds.of(check.args())).filter(Bounds::isNumeric))
        .ifPresent(
            range -> {
              if (range.min() != null) {
                rules.add(
                    OrderedMap.of(
                        "metric", "rowCount", "mustBeGreaterOrEqualTo", range.nearest(true, 0)));
              }
              if (range.max() != null) {
                rules.add(
                    OrderedMap.of(
                        "metric", "rowCount", "mustBeLessOrEqualTo", range.nearest(false, 0)));
              }
            });
    Set<Node> expectations = new HashSet<>();
    for (Check check : rest.checks()) {
      GxExpectation expectation = check.expectation();
      if (expectation == null) {
        rules.add(custom(check, OdcsFormat.WEIR, entry(check)));
      } else if (expectations.add(expectation.config())) {
        rules.add(custom(check, "greatExpectations", expectation.config()));
      }
    }
    return rules;
  }

  /** The {@code define} that those rules need. */
  Map<String, Object> definitions() {
    return definitions;
  }

  private Map<String, Object> custom(Check check, String engine, Object implementation) {
    rest.note(
        "the standard has no words for "
            + check.name()
            + ", so it is a custom rule for the engine "
            + engine);
    Map<String, Object> rule = OrderedMap.of("name", check.name());
    rule.put("description", Objects.requireNonNullElse(check.description(), check.sentence()));
    rule.putAll(OrderedMap.of("type", "custom", "engine", engine));
    if (check.onFail() == OnFail.WARN) {
      rule.put("severity", "warning");
    }
    rule.put("implementation", implementation);
    return rule;
  }

  private Map<String, Object> entry(Check check) {
    Map<String, Object> entry =
        OrderedMap.of(
            check.is(check.type().name()) ? check.type().name() : define(check),
            check.args().written());
    if (check.where() instanceof RowFilter.InSql filter) {
      entry.put("where", filter.code().node());
    }
    if (!check.by().isEmpty()) {
      entry.put("by", check.by().stream().map(Ref.Column::name).toList());
    }
    if (check.tolerance().mostly() != null) {
      entry.put("mostly", check.tolerance().mostly());
    }
    if (check.tolerance().maxFailures() != null) {
      entry.put("max_failures", check.tolerance().maxFailures());
    }
    if (check.onFail() != OnFail.BLOCK) {
      entry.put("on_fail", Names.of(check.onFail()));
    }
    return entry;
  }

  /** Under a new name, because the project in which it is read may define the old one. */
  private String define(Check check) {
    Ref.Code template = check.refs(Ref.Code.class).get(0);
    Map<String, Object> params = new TreeMap<>();
    template
        .arguments()
        .forEach(
            (name, value) ->
                params.put(
                    name,
                    value instanceof Ref.Column
                        ? "column"
                        : value instanceof Ref.Other
                            ? "table"
                            : value instanceof List ? "values" : "value"));
    Map<String, Object> definition =
        OrderedMap.of("description", check.type().summary(), "params", params);
    definition.put(template.isQuery() ? "sql" : "holds", template.node());
    String name = "exported_" + check.type().name();
    definitions.put(name, definition);
    return name;
  }
}
