package dev.weir.core.project;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.config.Environment;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.settings.Definitions;
import dev.weir.core.settings.Settings;
import dev.weir.core.settings.VariableExpansion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A contract in the form in which a lake keeps it, so that what it made can be made again after the
 * project has changed. It has the contract's suite and {@code sql_file}, the project's macros and
 * checks, and the values of its variables. It has no secrets.
 */
public record KeptContract(String json) {
  private static final String PLACE = "the lake's copy of a contract";

  /** The value of a variable with such a name is taken from the environment of the day. */
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)pass|pw|secret|token|key|salt|pepper|seed|cred|auth|sign|hmac|hash|crypt|priv|dsn|url");

  /** A topic's raw copies are read without its brokers, whose settings may hold passwords. */
  private static final Set<String> BROKER_KEYS = Set.of("properties", "schema_registry");

  public static Optional<KeptContract> of(Contract contract, Settings settings) {
    Contract.Written written = contract.written();
    if (written == null) {
      return Optional.empty();
    }
    Set<String> names = new TreeSet<>();
    Map<String, Object> kept = new LinkedHashMap<>();
    kept.put("contract", encode(withoutSecrets(written.root()), names));
    kept.put("suite", written.suite());
    for (String key : List.of("define", "macros")) {
      settings.file().get(key).ifPresent(value -> kept.put(key, encode(value, names)));
    }
    Map<String, String> variables = new TreeMap<>();
    List<String> secrets = new ArrayList<>();
    for (String name : names) {
      String value = settings.environment().get(name).orElse("");
      if (!value.isEmpty()
          && (SECRET_NAME.matcher(name).find() || Node.of(PLACE, value).mayBeSecret())) {
        secrets.add(name);
      } else {
        variables.put(name, value);
      }
    }
    kept.put("variables", variables);
    kept.put("secrets", secrets);
    return Optional.of(new KeptContract(Json.compact(kept)));
  }

  private static Node withoutSecrets(Node root) {
    UnaryOperator<Node> offline =
        kafka ->
            Node.map(
                    PLACE,
                    Lists.filter(kafka.entries(), entry -> !BROKER_KEYS.contains(entry.name())))
                .changing("servers", servers -> servers.withValue("not-kept.invalid:9092"));
    return root.changing("tests", tests -> tests.withValue(List.of()))
        .changing("from", from -> from.changing("kafka", offline));
  }

  /** A scalar keeps its kind and its spelling, so that {@code 007} and {@code '1'} stay apart. */
  private static Object encode(Node node, Set<String> variables) {
    if (node.kind() == Node.Kind.LIST) {
      return Lists.map(node.items(), item -> encode(item, variables));
    }
    if (node.kind() == Node.Kind.MAP) {
      Map<Object, Object> members = new LinkedHashMap<>();
      node.entries()
          .forEach(
              entry ->
                  members.put(encode(entry.key(), variables), encode(entry.value(), variables)));
      return members;
    }
    String text = node.isNull() ? node.spelling() : node.written();
    variables.addAll(Environment.namesIn(text));
    return Names.of(node.kind()) + ":" + text;
  }

  private static Node decode(Node stored) {
    if (stored.kind() == Node.Kind.LIST) {
      return Node.list(PLACE, Lists.map(stored.items(), KeptContract::decode));
    }
    if (stored.kind() == Node.Kind.MAP) {
      return Node.map(
          PLACE,
          Lists.map(
              stored.entries(),
              entry -> new Node.Entry(decode(entry.key()), decode(entry.value()))));
    }
    String[] parts = stored.text().split(":", 2);
    return Node.scalar(PLACE, Names.constant(Node.Kind.class, parts[0]), parts[1]);
  }

  /** Reads the contract. Only its secrets come from today's environment. */
  public Contract read(String table, Environment today) {
    Node kept = JsonConfigParser.parse(json, PLACE);
    Map<String, String> variables = new HashMap<>();
    kept.require("variables").members().forEach((name, value) -> variables.put(name, value.text()));
    secrets().forEach(name -> today.get(name).ifPresent(value -> variables.put(name, value)));
    Environment then = new Environment(variables);
    Map<String, Node> settings = new LinkedHashMap<>();
    for (String key : List.of("define", "macros")) {
      kept.get(key).ifPresent(value -> settings.put(key, decode(value)));
    }
    Node root = VariableExpansion.withoutSource(decode(kept.require("contract")), then);
    return ContractReader.read(
        table,
        new Contract.Written(root, kept.require("suite").text()),
        Definitions.of(VariableExpansion.inSettings(Node.of(PLACE, settings), then)));
  }

  /** Returns the variables whose values are not kept. */
  public List<String> secrets() {
    return Lists.map(JsonConfigParser.parse(json, PLACE).items("secrets"), Node::text);
  }
}
