package dev.weir.interop.odcs;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.check.CheckType;
import dev.weir.core.config.Node;
import dev.weir.core.config.YamlParser;
import dev.weir.core.sql.Sql;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Translates one entry of an ODCS {@code quality} list into checks. */
final class QualityRuleReader {
  private enum Kind {
    LIBRARY,
    SQL,
    CUSTOM,
    TEXT
  }

  private static final List<String> SHARED_KEYS =
      List.of(
          "id",
          "name",
          "type",
          "description",
          "dimension",
          "method",
          "severity",
          "businessImpact",
          "unit",
          "tags",
          "customProperties",
          "authoritativeDefinitions",
          "scheduler",
          "schedule");
  private static final List<String> METRICS =
      List.of("nullValues", "missingValues", "invalidValues", "duplicateValues", "rowCount");

  /** The text and the examples of version 3.0 use these names for metrics. */
  private static final Map<String, String> OLD_RULES =
      Map.of(
          "nullCheck", "nullValues",
          "validValues", "invalidValues",
          "duplicateCount", "duplicateValues",
          "countCheck", "rowCount",
          "minCheck", "between",
          "between", "between");

  private static final Pattern MILD = Pattern.compile("(?i)warn(?:ing)?|info(?:rmation(?:al)?)?");
  private static final Pattern PLACEHOLDER =
      Pattern.compile("([\"`]?)\\$?\\{(?:(object|table)|property|column)}\\1");

  private final Node rule;
  private final SchemaElement element;
  private final ContractBuilder builder;
  private final Map<String, Object> options = new HashMap<>();

  private QualityRuleReader(Node rule, SchemaElement element, ContractBuilder builder) {
    this.rule = rule;
    this.element = element;
    this.builder = builder;
    rule.get("id").or(() -> rule.get("name")).ifPresent(name -> options.put("name", name.text()));
    rule.get("description").ifPresent(text -> options.put("description", text));
    if (rule.get("severity").filter(level -> MILD.matcher(level.text()).matches()).isPresent()) {
      options.put("on_fail", "warn");
    }
  }

  static void read(Node rule, SchemaElement element, ContractBuilder builder) {
    QualityRuleReader quality = new QualityRuleReader(rule, element, builder);
    switch (rule.get("type").map(type -> type.oneOf("type", Kind.class)).orElse(kindOf(rule))) {
      case LIBRARY -> quality.library();
      case SQL -> quality.sql();
      case CUSTOM -> quality.custom();
      case TEXT -> quality.text();
    }
  }

  private static Kind kindOf(Node rule) {
    return rule.has("query") ? Kind.SQL : rule.has("engine") ? Kind.CUSTOM : Kind.LIBRARY;
  }

  private void allow(List<String> keys) {
    rule.allowing(Sql.concat(SHARED_KEYS, keys));
  }

  private void text() {
    allow(List.of());
    builder.note(rule, "a text rule is documentation, and is not checked");
  }

  private void library() {
    allow(
        Sql.concat(
            List.of("metric", "rule", "arguments", "validValues"), QualityOperator.OPERATORS));
    boolean isOld = rule.has("rule") && !rule.has("metric");
    Node name = rule.require(isOld ? "rule" : "metric");
    List<String> older = isOld ? OLD_RULES.keySet().stream().sorted().toList() : List.of();
    String given = name.oneOf("metric", Sql.concat(METRICS, older));
    String metric = OLD_RULES.getOrDefault(given, given);
    Optional<String> unit =
        rule.get("unit").map(one -> one.oneOf("unit", List.of("rows", "percent")));
    boolean isPercent = unit.equals(Optional.of("percent"));
    boolean meansNone = isOld && QualityOperator.in(rule).isEmpty();
    if (meansNone && metric.equals("rowCount")) {
      builder.cannotRun(
          name, given, "the rule has no operator, such as mustBeGreaterThan", options);
      return;
    }
    List<QualityOperator> conditions =
        meansNone ? List.of(new QualityOperator("mustBe", rule.withValue(0))) : conditions();

    for (QualityOperator condition : conditions) {
      switch (metric) {
        case "rowCount" -> rowCount(condition, isPercent);
        case "duplicateValues" -> duplicates(condition, isPercent);
        default -> values(metric, condition, isPercent);
      }
    }
  }

  private List<QualityOperator> conditions() {
    List<QualityOperator> conditions = QualityOperator.in(rule);
    if (conditions.isEmpty()) {
      throw rule.error("the rule has no operator. Add one, such as 'mustBe: 0'.");
    }
    return conditions;
  }

  /** Returns the arguments, which must have these names. In 3.0 one stands beside the rule. */
  private Map<String, Node> arguments(String... names) {
    Map<String, Node> given = new LinkedHashMap<>();
    Sql.concat(
            Lists.filter(rule.entries(), one -> one.name().equals("validValues")),
            rule.get("arguments").map(node -> List.copyOf(node.entries())).orElse(List.of()))
        .forEach(one -> given.put(one.key().oneOf("argument", List.of(names)), one.value()));
    return given;
  }

  private String column(String what) {
    if (element.isObject()) {
      throw rule.error(what + " needs a property. Move the rule under one.");
    }
    return element.path();
  }

  private void rowCount(QualityOperator condition, boolean isPercent) {
    var unused = arguments();
    if (isPercent) {
      throw rule.require("unit").error("rowCount cannot be a percentage. Remove the unit.");
    }
    Map<String, Object> range = condition.range();
    CheckType type =
        range.containsKey("outside") ? OdcsChecks.ROW_COUNT : builder.type("row_count");
    builder.add(condition.operand(), type, range, options);
  }

  private void duplicates(QualityOperator condition, boolean isPercent) {
    Node listed = arguments("properties").get("properties");
    List<String> columns =
        listed == null
            ? List.of(column("duplicateValues without the argument 'properties'"))
            : Lists.map(listed.oneOrMore(), name -> element.property(name.text(), name).path());
    Map<String, Object> args = Map.of("columns", columns);
    if (condition.ceiling(isPercent).filter(most -> most.signum() == 0).isPresent()) {
      builder.add(rule, builder.type("unique"), args, options);
    } else {
      count(OdcsChecks.DUPLICATES, args, condition, isPercent);
    }
  }

  private void values(String metric, QualityOperator condition, boolean isPercent) {
    Map<String, Object> args = new HashMap<>(Map.of("column", column(metric)));
    CheckType check =
        switch (metric) {
          case "missingValues" -> missing(args);
          case "invalidValues" -> valid(args);
          case "between" -> between(args);
          default -> {
            var unused = arguments();
            yield builder.type("not_null");
          }
        };
    // A check of single rows can show the rows that fail, so it is preferred to a count.
    Optional<BigDecimal> most = condition.ceiling(isPercent);
    if (most.isEmpty()) {
      count(OdcsChecks.failures(check), args, condition, isPercent);
      return;
    }
    Map<String, Object> tolerant = new HashMap<>(options);
    most.filter(rows -> rows.signum() > 0).ifPresent(rows -> tolerant.put("max_failures", rows));
    builder.add(rule, check, args, tolerant);
  }

  /** The examples of 3.0 give the bounds as custom properties. */
  private CheckType between(Map<String, Object> args) {
    args.putAll(arguments("min", "max"));
    for (Node custom : rule.items("customProperties")) {
      String name = custom.require("property").text();
      if (name.matches("min|max")) {
        args.put(name, custom.require("value"));
      }
    }
    return builder.type("between");
  }

  private CheckType missing(Map<String, Object> args) {
    Node listed = arguments("missingValues").get("missingValues");
    args.put("values", listed == null ? List.of("") : listed);
    return OdcsChecks.NOT_MISSING;
  }

  private CheckType valid(Map<String, Object> args) {
    Map<String, Node> given = arguments("validValues", "pattern");
    Node entries = element.node().get("enum").orElse(null);
    if (given.isEmpty() && entries != null) {
      given.put("validValues", entries.withValue(PropertyReader.enumValues(entries)));
    }

    if (given.isEmpty()) {
      throw rule.error(
          "invalidValues needs 'validValues' or 'pattern' under 'arguments', or an 'enum'.");
    }
    Optional.ofNullable(given.get("validValues")).ifPresent(values -> args.put("values", values));
    Optional.ofNullable(given.get("pattern"))
        .ifPresent(regex -> args.put("regex", builder.pattern(regex)));
    return given.size() == 2
        ? OdcsChecks.both(builder.type("in"), builder.type("matches"))
        : builder.type(given.containsKey("pattern") ? "matches" : "in");
  }

  private void count(
      CheckType type, Map<String, Object> args, QualityOperator condition, boolean isPercent) {
    Map<String, Object> all = new HashMap<>(args);
    all.putAll(condition.range());
    all.put("percent", isPercent);
    builder.add(condition.operand(), type, all, options);
  }

  private void sql() {
    allow(Sql.concat(List.of("query"), QualityOperator.OPERATORS));
    Node query = rule.require("query");
    String text =
        PLACEHOLDER
            .matcher(query.text())
            .replaceAll(found -> found.group(2) == null ? "{column}" : "{batch}");
    for (QualityOperator condition : conditions()) {
      Map<String, Object> args = new HashMap<>(condition.range());
      args.put("query", query.withValue(text));
      if (text.contains("{column}")) {
        args.put("column", column("{property}"));
      }
      builder.add(condition.operand(), builder.type("sql_value"), args, options);
    }
  }

  private void custom() {
    allow(List.of("engine", "implementation"));
    Node engine = rule.require("engine");
    Node code = rule.require("implementation");
    switch (Names.loose(engine.text())) {
      case OdcsFormat.WEIR -> builder.add(code, members(code), options);
      case "greatexpectations", "gx" -> expectation(code);
      default ->
          builder.cannotRun(
              engine,
              engine.text(),
              "Weir cannot run a rule for the engine '"
                  + engine.text()
                  + "'. Write it as a library or sql rule, or for the engine weir",
              options);
    }
  }

  /** Reads a map, or YAML text that holds one. */
  private static Map<String, Object> members(Node code) {
    Node map =
        code.kind() == Node.Kind.TEXT ? YamlParser.parse(code.text(), code.location()) : code;
    return new LinkedHashMap<>(map.members());
  }

  private void expectation(Node code) {
    Map<String, Object> expectation = members(code);
    Map<String, Object> kwargs = new LinkedHashMap<>();
    String type =
        String.valueOf(expectation.getOrDefault("type", expectation.get("expectation_type")));
    if (!element.isObject() && type.matches("expect_column_(?!pair_).*")) {
      kwargs.put("column", element.path());
    }
    if (expectation.get("kwargs") instanceof Node given) {
      // The standard's example spells min_value as minValue.
      members(given)
          .forEach(
              (name, value) ->
                  kwargs.put(name.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT), value));
    }
    expectation.put("kwargs", kwargs);
    builder.expect(code.withValue(Map.of("expectations", List.of(expectation))), options);
  }
}
