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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A contract in the form in which a lake keeps it, so that what it made can be made again after the
 * project has changed. It has the contract's suite and {@code sql_file}, and the project's macros
 * and checks. It has the value of no variable, because any of them may be a secret.
 */
public record KeptContract(String json) {
  private static final String PLACE = "the lake's copy of a contract";

  /** Matches a column in a pattern of files, such as <code>{day}</code>. */
  private static final Pattern PATH_COLUMN = Pattern.compile("(?<!\\$)\\{");

  /** A topic's raw copies are read without its brokers, whose settings may hold passwords. */
  private static final Set<String> BROKER_KEYS = Set.of("properties", "schema_registry");

  public static Optional<KeptContract> of(Contract contract, Settings settings) {
    Contract.Written written = contract.written();
    if (written == null) {
      return Optional.empty();
    }

    Map<String, Object> kept = new LinkedHashMap<>();
    kept.put("contract", encode(withoutSecrets(written.root())));
    kept.put("suite", written.suite());
    for (String key : List.of("define", "macros")) {
      settings.file().get(key).ifPresent(value -> kept.put(key, encode(value)));
    }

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
  private static Object encode(Node node) {
    if (node.kind() == Node.Kind.LIST) {
      return Lists.map(node.items(), KeptContract::encode);
    }
    if (node.kind() == Node.Kind.MAP) {
      Map<Object, Object> members = new LinkedHashMap<>();
      node.entries().forEach(entry -> members.put(encode(entry.key()), encode(entry.value())));
      return members;
    }
    String text = node.isNull() ? node.spelling() : node.written();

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

  /** Reads the contract, with today's values of its variables. */
  public Contract read(String table, Environment today) {
    Node kept = JsonConfigParser.parse(json, PLACE);

    Map<String, Node> settings = new LinkedHashMap<>();
    for (String key : List.of("define", "macros")) {
      kept.get(key).ifPresent(value -> settings.put(key, decode(value)));
    }
    Node root = VariableExpansion.withoutSource(decode(kept.require("contract")), today);
    return ContractReader.read(
        table,
        new Contract.Written(root, kept.require("suite").text()),
        Definitions.of(VariableExpansion.inSettings(Node.of(PLACE, settings), today)));
  }

  /** Tells whether a variable may decide its rows, and not only where its deliveries come from. */
  public boolean dependsOnVariables() {
    Node kept = JsonConfigParser.parse(json, PLACE);
    Predicate<Node.Entry> isOnlyAPlace =
        entry ->
            List.of("database", "manifest").contains(entry.name())
                || (entry.name().equals("files")
                    && !PATH_COLUMN.matcher(entry.value().toString()).find());
    Node root =
        decode(kept.require("contract"))
            .changing(
                "from",
                from -> Node.map(PLACE, Lists.filter(from.entries(), isOnlyAPlace.negate())));
    return !Environment.namesIn(root + " " + kept.get("define") + " " + kept.get("macros"))
        .isEmpty();
  }
}
