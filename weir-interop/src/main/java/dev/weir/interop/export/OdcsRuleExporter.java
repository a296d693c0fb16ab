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
  private final ChecksToExport pending;
  private final Map<String, Object> definitions = new LinkedHashMap<>();

  OdcsRuleExporter(ChecksToExport pending) {
    this.pending = pending;
  }

  static Map<String, Object> validValues(Check in, @Nullable Type type) {
    // Other readers would take 007 for seven.
    List<?> values =
        type != null && type.isText()
            ? ChecksToExport.values(in).stream().map(Node::text).toList()
            : ChecksToExport.values(in);
    return OrderedMap.of("metric", "invalidValues")
        .with("arguments", Map.of("validValues", values))
        .with("mustBe", 0);
  }

  /** Writes all remaining checks in their order, which decides what a quarantine sees. */
  List<Object> ofTable() {
    List<Object> rules = new ArrayList<>();
    Bounds range =
        pending.take("row_count", List.of(), OdcsRuleExporter::numericBounds).orElse(null);
    if (range != null && range.min() != null) {
      rules.add(
          OrderedMap.of("metric", "rowCount")
              .with("mustBeGreaterOrEqualTo", range.nearest(true, 0)));
    }
    if (range != null && range.max() != null) {
      rules.add(
          OrderedMap.of("metric", "rowCount").with("mustBeLessOrEqualTo", range.nearest(false, 0)));
    }

    Set<Node> expectations = new HashSet<>();
    for (Check check : pending.checks()) {
      GxExpectation expectation = check.expectation();
      if (expectation == null) {
        rules.add(custom(check, OdcsFormat.WEIR, entry(check)));
      } else if (expectations.add(expectation.config())) {
        rules.add(custom(check, "greatExpectations", expectation.config()));
      }
    }
    return rules;
  }

  /** Returns the {@code define} entries that those rules need. */
  Map<String, Object> definitions() {
    return definitions;
  }

  private static Optional<Bounds> numericBounds(Check check) {
    return Optional.of(Bounds.of(check.args())).filter(Bounds::isNumeric);
  }

  private OrderedMap custom(Check check, String engine, Object implementation) {
    pending.note(
        "the standard has no words for %s, so it is a custom rule for the engine %s"
            .formatted(check.name(), engine));
    return OrderedMap.of("name", check.name())
        .with("description", Objects.requireNonNullElse(check.description(), check.sentence()))
        .with("type", "custom")
        .with("engine", engine)
        .withIf(check.onFail() == OnFail.WARN, "severity", "warning")
        .with("implementation", implementation);
  }

  private OrderedMap entry(Check check) {
    String kind = check.is(check.type().name()) ? check.type().name() : define(check);
    Map<String, Node> args = new LinkedHashMap<>(check.args().written());
    args.replaceAll((name, value) -> pending.sql(value));
    return OrderedMap.of(kind, args)
        .with(
            "where",
            check.where() instanceof RowFilter.InSql filter
                ? pending.sql(filter.code().node())
                : null)
        .withIf(!check.by().isEmpty(), "by", check.by().stream().map(Ref.Column::name).toList())
        .with("mostly", check.tolerance().mostly())
        .with("max_failures", check.tolerance().maxFailures())
        .withIf(check.onFail() != OnFail.BLOCK, "on_fail", Names.of(check.onFail()))
        .with("warn_until", check.waiver() == null ? null : check.waiver().until().toString());
  }

  /** Defines a check under a new name, because the reader's project may define the old one. */
  private String define(Check check) {
    Ref.Code template = check.refs(Ref.Code.class).get(0);
    Map<String, Object> params = new TreeMap<>();
    template.arguments().forEach((name, value) -> params.put(name, parameterKind(value)));
    String name = "exported_" + check.type().name();
    definitions.put(
        name,
        OrderedMap.of("description", check.type().summary())
            .with("params", params)
            .with(template.isQuery() ? "sql" : "holds", pending.sql(template.node())));
    return name;
  }

  private static String parameterKind(Object value) {
    if (value instanceof Ref.Column) {
      return "column";
    }
    return value instanceof Ref.Other ? "table" : value instanceof List ? "values" : "value";
  }
}
