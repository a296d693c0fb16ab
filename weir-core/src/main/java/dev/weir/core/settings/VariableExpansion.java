package dev.weir.core.settings;

import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** Says where environment variables are filled in: in every setting, and under {@code from}. */
public final class VariableExpansion {
  /** The settings that may hold passwords. Their readers ask for a value when they connect. */
  private static final Set<String> SECRET_SETTINGS =
      Set.of("catalog", "connections", "notify", "s3");

  private static final Set<String> SECRET_KAFKA_KEYS =
      Set.of("servers", "properties", "schema_registry");

  private VariableExpansion() {}

  /** Returns {@code weir.yml} with its variables. */
  public static Node inSettings(Node settings, Environment environment) {
    return withValues(
        settings,
        (key, value) ->
            value.with(
                environment,
                SECRET_SETTINGS.contains(key) ? Node.Filling.ON_REQUEST : Node.Filling.ALWAYS));
  }

  /** Returns a contract with its variables, for a command that can do without its deliveries. */
  public static Node inSuite(Node contract, Environment environment) {
    return inContract(contract, environment, Node.Filling.IF_SET);
  }

  public static Node inContract(Node contract, Environment environment, Node.Filling filling) {
    return withValues(
        contract, (key, value) -> key.equals("from") ? inFrom(value, environment, filling) : value);
  }

  private static Node inFrom(Node from, Environment environment, Node.Filling filling) {
    return withValues(
        from,
        (kind, value) ->
            !kind.equals("kafka")
                ? value.with(environment, filling)
                : withValues(
                    value,
                    (key, setting) ->
                        setting.with(
                            environment,
                            SECRET_KAFKA_KEYS.contains(key) ? Node.Filling.ON_REQUEST : filling)));
  }

  private static Node withValues(Node map, BiFunction<String, Node, Node> change) {
    if (map.kind() != Node.Kind.MAP) {
      return map;
    }
    List<Node.Entry> entries =
        map.entries().stream()
            .map(
                entry ->
                    new Node.Entry(entry.key(), change.apply(entry.key().text(), entry.value())))
            .toList();
    return Node.map(map.location(), entries);
  }
}
