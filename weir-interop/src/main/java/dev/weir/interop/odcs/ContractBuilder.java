package dev.weir.interop.odcs;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.OnFail;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.sql.Sql;
import dev.weir.interop.gx.GxSuiteReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Builds a Weir contract in which each part keeps the line of the ODCS file that it came from. */
final class ContractBuilder {
  private static final List<String> OWN_KEYS =
      List.of(
          "extra_columns",
          "missing",
          "max_invalid",
          "load",
          "key",
          "watermark",
          "delete_when",
          "partition_by",
          "define",
          OdcsFormat.PATTERNS);

  private final SchemaElement object;
  private final Map<String, CheckType> types;
  private final List<Node.Entry> columns = new ArrayList<>();
  private final List<Node> checks = new ArrayList<>();
  private final List<Check> expectations = new ArrayList<>();
  private final Set<String> names = new HashSet<>();
  private final Consumer<String> notes;

  ContractBuilder(SchemaElement object, Map<String, CheckType> types, Consumer<String> notes) {
    this.object = object;
    this.notes = notes;
    this.types = new LinkedHashMap<>(types);
  }

  CheckType type(String name) {
    return requireNonNull(types.get(name), name);
  }

  /** A contract that Weir exported may say that its patterns are spelled as Weir's are. */
  Node pattern(Node regex) {
    Node spelling = object.ownKeys(OWN_KEYS).get(OdcsFormat.PATTERNS);
    if (spelling == null) {
      return EcmaRegex.translate(regex);
    }
    var unused = spelling.oneOf(OdcsFormat.PATTERNS, List.of(OdcsFormat.WEIR));
    return regex;
  }

  void column(SchemaElement column, Map<String, ?> spec) {
    Node place = column.node();
    columns.add(new Node.Entry(place.withValue(column.path()), place.withValue(spec)));
  }

  void add(Node place, String kind, Map<String, ?> args) {
    add(place, type(kind), args, Map.of());
  }

  /** Adds a check whose only argument is a column. */
  void add(Node place, CheckType type, String column) {
    add(place, type, Map.of("column", column), Map.of());
  }

  void add(Node place, CheckType type, Map<String, ?> args, Map<String, Object> options) {
    // No name that a user defines has a dot.
    String key = type.equals(types.get(type.name())) ? type.name() : "odcs." + checks.size();
    types.put(key, type);
    add(place, Map.of(key, args), options);
  }

  /** Adds a check as a contract spells it; its own options win over those given. */
  void add(Node place, Map<String, ?> check, Map<String, Object> options) {
    Map<String, Object> entry = new LinkedHashMap<>(options);
    entry.putAll(check);
    // The standard lets rules share a name.
    entry.computeIfPresent("name", (key, name) -> Names.firstFree(name.toString(), names::add));
    checks.add(place.withValue(entry));
  }

  /** Adds the checks of a Great Expectations suite, under a rule's name and severity. */
  void expect(Node suite, Map<String, Object> options) {
    for (Check check : GxSuiteReader.read(suite, Map.of(), types)) {
      expectations.add(
          new Check(
              options.get("name") instanceof String name ? Names.firstFree(name, names::add) : "",
              check.type(),
              check.args(),
              options.get("description") instanceof Node text ? text.text() : check.description(),
              check.where(),
              check.by(),
              check.tolerance(),
              options.containsKey("on_fail") ? OnFail.WARN : check.onFail(),
              check.place(),
              check.expectation(),
              false,
              null));
    }
  }

  /** Adds a check that ends as "could not run", so that the rest still do. */
  void cannotRun(Node place, String name, String why, Map<String, Object> options) {
    Map<String, Object> named = new LinkedHashMap<>(options);
    named.putIfAbsent("name", name);
    add(place, OdcsChecks.unsupported(place.location() + ": " + why), Map.of(), named);
  }

  void note(Node place, String text) {
    notes.accept(place.location() + ": " + text);
  }

  Contract contract(String definition) {
    Map<String, Object> root = new LinkedHashMap<>();
    object.node().get("description").ifPresent(text -> root.put("description", text));
    root.put("extra_columns", "keep");
    root.putAll(object.ownKeys(OWN_KEYS));
    root.remove(OdcsFormat.PATTERNS);
    root.put("columns", Node.map(object.node().location(), columns));
    root.put("checks", checks);
    Contract read =
        ContractReader.read(object.table(), object.node().withValue(root), definition, types);
    return read.with(Check.withNames(Sql.concat(read.checks(), expectations)));
  }
}
