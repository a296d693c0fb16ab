package dev.weir.core.builtin;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.check.Args;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.config.Node;
import dev.weir.core.macro.Macros;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads {@code define}: kinds of check that users write as a SQL template. */
public final class SqlTemplateChecks {
  private enum Kind {
    COLUMN,
    TABLE,
    VALUE,
    VALUES
  }

  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]*");
  // The pattern is possessive and repeats no alternatives, so long text needs no stack.
  private static final Pattern PLACEHOLDER_OR_QUOTED =
      Pattern.compile(
          Ref.Code.PLACEHOLDER.pattern()
              + "|'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--.*+|(?s:/\\*.*?\\*/|(\\$\\w*+\\$).*?\\2)");
  private static final String BATCH = "batch";
  private static final String TEMPLATE = "";

  private SqlTemplateChecks() {}

  /** Returns the known kinds of check, followed by those that a map defines. */
  public static Map<String, CheckType> addTo(
      Map<String, CheckType> known, Optional<Node> definitions, Macros macros) {
    Map<String, CheckType> types = new LinkedHashMap<>(known);
    for (Node.Entry entry : definitions.map(Node::entries).orElse(List.of())) {
      String name = entry.name();
      if (!NAME.matcher(name).matches()
          || Check.OPTIONS.contains(name)
          || types.putIfAbsent(name, define(name, entry.value(), macros)) != null) {
        String problem = "is taken, or is not in lower-case letters, digits and _";
        throw entry.key().error("'" + name + "' " + problem + ". Choose another name.");
      }
    }
    return types;
  }

  private static CheckType define(String name, Node node, Macros macros) {
    node.allowing(List.of("description", "params", "holds", "sql"));
    if (node.has("holds") == node.has("sql")) {
      throw node.error(
          "give either 'holds', a condition on each row, or 'sql', a query for the violating"
              + " rows.");
    }
    Ref.Code template =
        Ref.Code.of(
            macros.expand(node.require(node.has("sql") ? "sql" : "holds")), node.has("sql"));
    Map<String, Param<?>> params = new LinkedHashMap<>();
    if (template.node().text().contains("{column}")) {
      params.put(Param.COLUMN.name(), Param.COLUMN);
    }
    for (Node.Entry param : node.get("params").map(Node::entries).orElse(List.of())) {
      if (param.name().equals(BATCH)) {
        throw param.key().error("{batch} stands for the rows being checked. Choose another name.");
      }
      params.put(
          param.name(), param(param.name(), param.value().oneOf("kind of parameter", Kind.class)));
    }
    verifyPlaceholders(template.node(), params.keySet());
    Function<Args, Map<String, Object>> values =
        args ->
            params.values().stream()
                .collect(Collectors.toMap(Param::name, param -> args.get(param)));
    Param<Ref.Code> code = Param.of(TEMPLATE, "", Param.Shape.SQL, unused -> template);
    String usual =
        template.isQuery()
            ? "the query of " + name + " must find no rows"
            : template + " must hold";
    String wording = node.text("description", usual);
    CheckType.Builder builder =
        CheckType.named(name, wording)
            .params(params.values().toArray(Param<?>[]::new))
            .derives(code, args -> template.with(values.apply(args)))
            .says(args -> Ref.Code.fill(wording, values.apply(args), String::valueOf));
    return template.isQuery()
        ? builder.query(on -> on.query(on.get(code)))
        : builder.perRow(on -> SqlChecks.holds(on, on.get(code)));
  }

  /** An argument brings its own quotes, which inside others would turn it into code. */
  private static void verifyPlaceholders(Node sql, Set<String> params) {
    for (MatchResult found : PLACEHOLDER_OR_QUOTED.matcher(sql.text()).results().toList()) {
      String used = found.group(1);
      if (used != null && !used.equals(BATCH) && !params.contains(used)) {
        throw sql.error("{" + used + "} is not one of 'params'. " + Names.suggest(used, params));
      }
      for (String param : params) {
        if (used == null && found.group().contains("{" + param + "}")) {
          throw sql.error(
              "{%1$s} stands inside quotes or a comment. Weir quotes it itself: write, for"
                  + " example, {%1$s} || '%%'.",
              param);
        }
      }
    }
  }

  /** After IN, a null or an empty list makes a mismatch NULL, and so the check could not fail. */
  private static List<Node> present(Node list) {
    List<Node> values =
        Lists.filter(Param.values("", "").reader().apply(list), value -> !value.isNull());
    if (values.isEmpty()) {
      throw list.error("the list is empty. Give at least one value.");
    }
    return values;
  }

  private static Param<?> param(String name, Kind kind) {
    String doc = "It is a " + Names.of(kind) + ".";
    return switch (kind) {
      case COLUMN -> Param.column(name, doc);
      case TABLE -> Param.table(name, doc);
      case VALUE -> Param.value(name, doc);
      case VALUES ->
          Param.of(name, "It is a list of values.", Param.Shape.VALUES, SqlTemplateChecks::present);
    };
  }
}
