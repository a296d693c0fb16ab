package dev.weir.interop.gx;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.check.Args;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.GxExpectation;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Tolerance;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Sql;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads a Great Expectations suite, of version 0.18 or 1.x, as checks. */
public final class GxSuiteReader {
  private static final List<String> SUITE_KEYS =
      List.of(
          "name",
          "expectations",
          "suite_parameters",
          "meta",
          "notes",
          "id",
          "expectation_suite_name",
          "evaluation_parameters",
          "data_asset_name",
          "data_asset_type",
          "execution_engine_type",
          "ge_cloud_id");

  /** These keys stand beside the kwargs or, in some versions, among them. */
  private static final List<String> LABELS =
      List.of("severity", "description", "meta", "notes", "id", "rendered_content");

  private static final List<String> EXPECTATION_KEYS =
      List.of(
          "type",
          "kwargs",
          "expectation_type",
          "expectation_context",
          "ge_cloud_id",
          "success_on_last_run");

  /** These steer how Great Expectations runs and reports, and never change a verdict. */
  private static final List<String> IGNORED_KWARGS =
      List.of(
          "batch_id",
          "result_format",
          "catch_exceptions",
          "include_config",
          "include_rendered_content",
          "output_strftime_format",
          "profiler_config",
          "allow_cross_type_comparisons",
          "condition_parser");

  /** Version 0.18 wrote these switches out even where they were off. */
  private static final List<String> OLD_SWITCHES = List.of(ExpectationMapping.PARSE_TIMES, "auto");

  private final String name;
  private final Map<String, CheckType> types;
  private final Map<String, Node> parameters = new LinkedHashMap<>();

  private GxSuiteReader(Node root, Map<String, Node> given, Map<String, CheckType> types) {
    this.name = either(root, "name", "expectation_suite_name").map(Node::text).orElse("");
    this.types = types;
    either(root, "suite_parameters", "evaluation_parameters")
        .map(Node::members)
        .ifPresent(parameters::putAll);
    parameters.putAll(given);
  }

  /** Returns the checks, still unnamed. The {@code given} parameters override the suite's own. */
  public static List<Check> read(Node root, Map<String, Node> given, Map<String, CheckType> types) {
    GxSuiteReader suite = new GxSuiteReader(root.allowing(SUITE_KEYS), given, types);
    Instant now = Instant.now();
    List<Check> checks = Lists.map(root.items("expectations"), entry -> suite.check(entry, now));
    if (checks.isEmpty()) {
      throw root.error("the suite has no expectations, so nothing could fail. Add some.");
    }
    return checks;
  }

  private Check check(Node entry, Instant now) {
    for (Node.Entry member : entry.entries()) {
      requireKnown(member, "key", EXPECTATION_KEYS);
    }
    Node typeName = entry.get("expectation_type").orElseGet(() -> entry.require("type"));
    ExpectationMapping listed = ExpectationTable.named(typeName);
    Node written = entry.get("kwargs").orElse(entry.withValue(Map.of()));
    SuiteParameters filler = new SuiteParameters(parameters, now);
    Node kwargs = filler.fill(written);
    GxExpectation.Timed timed =
        filler.hasReadClock()
            ? new GxExpectation.Timed(
                new SuiteParameters(parameters, Instant.EPOCH).fill(written),
                then -> check(entry, then))
            : null;
    ExpectationMapping mapping = listed.applied(kwargs);
    CheckType type = requireNonNull(types.get(mapping.check), mapping.check);
    boolean hasRows = type.judges() != CheckType.Judges.QUERY && !type.judges().isOneValue();
    verifyNames(kwargs, listed, type, hasRows);
    Args args = type.args(mapping.arguments(kwargs), typeName);
    // Any other expectation with a reversed range runs in Great Expectations, and fails.
    if (mapping.check.equals("between")) {
      Bounds.requireOrder(type, args, typeName);
    }
    return new Check(
        "",
        type,
        args,
        label(entry, kwargs, "description").map(Node::text).orElse(null),
        RowConditionReader.read(kwargs),
        List.of(),
        new Tolerance(
            hasRows ? kwargs.get("mostly").map(Tolerance::share).orElse(null) : null, null),
        label(entry, kwargs, "severity").map(GxSuiteReader::onFail).orElse(OnFail.BLOCK),
        typeName,
        new GxExpectation(config(entry, listed, kwargs), name, parameters, timed),
        false,
        null);
  }

  private static void verifyNames(
      Node kwargs, ExpectationMapping mapping, CheckType type, boolean hasRows) {
    Set<String> known = mapping.kwargs();
    if (hasRows) {
      known.add("mostly");
    }
    if (type.judges() != CheckType.Judges.QUERY) {
      known.add(RowConditionReader.KEY);
    }
    for (Node.Entry kwarg : kwargs.entries()) {
      String key = kwarg.name();
      boolean isOff = OLD_SWITCHES.contains(key) && kwarg.value().toString().equals("false");
      if (!isOff && !IGNORED_KWARGS.contains(key)) {
        requireKnown(kwarg, "argument of " + mapping.expectation, known);
      }
    }
  }

  private static void requireKnown(Node.Entry member, String what, Collection<String> known) {
    String key = member.name();
    if (!member.value().isNull() && !known.contains(key) && !LABELS.contains(key)) {
      member.key().oneOf(what, Sql.concat(List.copyOf(known), LABELS));
    }
  }

  private static OnFail onFail(Node severity) {
    Node word = severity.withValue(severity.text().toLowerCase(Locale.ROOT));
    return word.oneOf("severity", List.of("critical", "warning", "info")).equals("critical")
        ? OnFail.BLOCK
        : OnFail.WARN;
  }

  private static Node config(Node entry, ExpectationMapping mapping, Node kwargs) {
    Map<String, Object> config = new LinkedHashMap<>();
    config.put("type", mapping.expectation);
    config.put("kwargs", kwargs);
    config.put("meta", Map.of());

    for (String key : List.of("meta", "notes", "description", "id", "severity")) {
      label(entry, kwargs, key).ifPresent(value -> config.put(key, value));
    }
    return entry.withValue(config);
  }

  private static Optional<Node> label(Node entry, Node kwargs, String key) {
    return entry.get(key).or(() -> kwargs.get(key));
  }

  private static Optional<Node> either(Node map, String key, String formerKey) {
    return map.get(key).or(() -> map.get(formerKey));
  }
}
