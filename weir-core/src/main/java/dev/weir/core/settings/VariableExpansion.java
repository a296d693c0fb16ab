package dev.weir.core.settings;

import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Says where environment variables are filled in: in every setting, and under {@code from}. */
public final class VariableExpansion {
  /** These settings may hold passwords. Their readers ask for a value when they connect. */
  private static final Set<String> SECRET_SETTINGS =
      Set.of("catalog", "connections", "notify", "s3");

  private static final Set<String> SECRET_KAFKA_KEYS =
      Set.of("servers", "properties", "schema_registry");

  private static final Set<String> SOURCES = Set.of("files", "database", "kafka");

  /** A source cannot do without these keys. */
  private static final Set<String> SOURCE_NAMES =
      Set.of("files", "connection", "table", "query", "incremental", "servers", "topic", "url");

  private VariableExpansion() {}

  /** Returns {@code weir.yml} with its variables. */
  public static Node inSettings(Node settings, Environment environment) {
    Node switchedOn =
        withValues(
            withoutSwitchedOff(settings, environment),
            (key, value) -> key.equals("docs") ? withoutSwitchedOff(value, environment) : value);
    return withSecrets(switchedOn, SECRET_SETTINGS, environment, Node.Filling.ALWAYS);
  }

  /** Leaves out what one lake of a project needs and another does not, such as a catalog server. */
  private static Node withoutSwitchedOff(Node map, Environment environment) {
    if (map.kind() != Node.Kind.MAP) {
      return map;
    }
    Predicate<Node.Entry> isOff =
        entry ->
            environment.switchesOff(
                entry.name().equals("catalog")
                    ? entry.value().get("url").orElse(entry.value())
                    : entry.value());
    return Node.map(map.location(), map.entries().stream().filter(isOff.negate()).toList());
  }

  /** Returns a contract with its variables, for a command that can do without its deliveries. */
  public static Node inSuite(Node contract, Environment environment) {
    return inContract(contract, environment, Node.Filling.IF_SET);
  }

  public static Node inContract(Node contract, Environment environment, Node.Filling filling) {
    return withValues(
        contract, (key, value) -> key.equals("from") ? inFrom(value, environment, filling) : value);
  }

  /**
   * Returns a contract with its variables, for a command that never opens a source. Where a source
   * has a variable that is not set, a name gets some word in its place, and an option is left out.
   */
  public static Node withoutSource(Node contract, Environment environment) {
    return inSuite(
        withValues(
            contract,
            (key, value) ->
                key.equals("from") && SOURCES.stream().anyMatch(value::has)
                    ? withoutUnset(value, environment)
                    : value),
        environment);
  }

  private static Node withoutUnset(Node map, Environment environment) {
    List<Node.Entry> entries = new ArrayList<>();
    for (Node.Entry entry : map.entries()) {
      Node value = entry.value();
      String filled = environment.replaceUnset(value.toString(), "unset");
      if (filled.equals(value.toString())) {
        entries.add(entry);
      } else if (value.kind() == Node.Kind.MAP) {
        entries.add(new Node.Entry(entry.key(), withoutUnset(value, environment)));
      } else if (SOURCE_NAMES.contains(entry.name())) {
        entries.add(new Node.Entry(entry.key(), value.withValue(filled)));
      }
    }
    return Node.map(map.location(), entries);
  }

  private static Node inFrom(Node from, Environment environment, Node.Filling filling) {
    return withValues(
        from,
        (kind, value) ->
            kind.equals("kafka")
                ? withSecrets(value, SECRET_KAFKA_KEYS, environment, filling)
                : value.with(environment, filling));
  }

  private static Node withSecrets(
      Node map, Set<String> secrets, Environment environment, Node.Filling usual) {
    return withValues(
        map,
        (key, value) ->
            value.with(environment, secrets.contains(key) ? Node.Filling.ON_REQUEST : usual));
  }

  private static Node withValues(Node map, BiFunction<String, Node, Node> change) {
    if (map.kind() != Node.Kind.MAP) {
      return map;
    }
    List<Node.Entry> entries =
        map.entries().stream()
            .map(entry -> new Node.Entry(entry.key(), change.apply(entry.name(), entry.value())))
            .toList();
    return Node.map(map.location(), entries);
  }
}
