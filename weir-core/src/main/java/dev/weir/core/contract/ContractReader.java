package dev.weir.core.contract;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.builtin.HistoryChecks;
import dev.weir.core.builtin.SqlTemplateChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.check.Margin;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Ref;
import dev.weir.core.config.ConfigFile;
import dev.weir.core.config.Node;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract.ExtraColumns;
import dev.weir.core.contract.Contract.Redelivery;
import dev.weir.core.due.Schedule;
import dev.weir.core.macro.Macros;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.OriginType;
import dev.weir.core.settings.Definitions;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.Spelling;
import dev.weir.core.typing.ValueAdjustment;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Reads a contract from its YAML. */
public final class ContractReader {
  public static final List<String> KEYS =
      List.of(
          "description",
          "owner",
          "from",
          "load",
          "key",
          "watermark",
          "delete_when",
          "partition_by",
          "allow_loss",
          "max_invalid",
          "extra_columns",
          "missing",
          "redelivery",
          "max_wait",
          "due",
          "define",
          "suite",
          "columns",
          "checks",
          "tests");

  public static final List<String> TEST_KEYS =
      List.of("name", "description", "given", "now", "expect", "fails");
  public static final List<String> COLUMN_KEYS =
      List.of(
          "type",
          "description",
          "aliases",
          "optional",
          "parse",
          "zone",
          "round",
          "missing",
          "compute",
          "sensitive",
          "checks");

  private ContractReader() {}

  /** Reads the contract of a table from a file that errors call {@code name}. */
  public static Contract read(
      Path file, String name, Definitions project, UnaryOperator<Node> withVariables) {
    String text = ConfigFile.read(file, name);
    Node root = withVariables.apply(YamlParser.parse(text, name));
    return read(tableOf(file), root, text, project, new SuiteReader.Finder(file, Map.of()));
  }

  /** Reads a contract again from what it was written as, and opens no file. */
  public static Contract read(String table, Contract.Written written, Definitions project) {
    return read(
        table,
        written.root(),
        "",
        project,
        (path, types) -> SuiteReader.included(written.suite(), path, Map.of(), types));
  }

  private static Node without(Node map, String key) {
    return Node.map(
        map.location(), map.entries().stream().filter(entry -> !entry.name().equals(key)).toList());
  }

  /** Returns the table's name, which is the file's name without its extension. */
  public static String tableOf(Path file) {
    return String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "");
  }

  public static Contract read(String table, Node root, String definition) {
    return read(table, root, definition, CheckRegistry.types());
  }

  /** The {@code types} are the kinds of check that it may use beside those that it defines. */
  public static Contract read(
      String table, Node root, String definition, Map<String, CheckType> types) {
    return read(
        table,
        root,
        definition,
        new Definitions(types, Macros.NONE),
        new SuiteReader.Finder(Path.of("contract"), Map.of()));
  }

  static Contract read(
      String table,
      Node written,
      String definition,
      Definitions project,
      SuiteReader.Source suites) {
    Node root = ContractSql.expand(written, project.macros());
    Map<String, CheckType> types = project.checkTypes();
    List<OriginType> origins = OriginType.all();
    for (Node.Entry entry : root.entries()) {
      if (origins.stream().anyMatch(type -> keysOf(type).contains(entry.name()))) {
        throw entry.key().error("'" + entry.key() + "' belongs under 'from'. Indent it there.");
      }
    }
    root.allowing(KEYS);
    Origin given = root.get("from").map(from -> origin(from, origins)).orElse(Origin.none());
    boolean isProduct = given.asProduct().isPresent();
    IneffectiveKeys.refuse(root, given);
    Load load =
        Load.read(
            // A product is always built whole, so `load: replace` on one changes nothing.
            isProduct ? without(root, "load") : root, given.usualLoad(root.get("key").isPresent()));
    Origin origin = given.under(load.mode());
    boolean isTopic = origin.deliversMessages();
    if (isTopic && load.mode() == Load.Mode.REPLACE) {
      throw root.require("load")
          .error(
              "a range of messages is not a whole table. Use load: merge with a 'key' to keep each"
                  + " key's latest, or remove 'load'.");
    }
    CheckReader checks =
        new CheckReader(
            SqlTemplateChecks.addTo(types, root.get("define"), project.macros()), project.macros());
    List<ColumnSpec> columns =
        root.get("columns").map(node -> columns(node, checks)).orElse(List.of());
    root.get("checks").ifPresent(list -> checks.read(list, null));
    // A merge has its own rules for null and repeated keys.
    if (load.mode() != Load.Mode.MERGE && root.get("key").isPresent()) {
      List<Node> key = root.require("key").oneOrMore();
      key.forEach(column -> checks.imply("not_null", List.of(column)));
      checks.imply("unique", key);
    }
    SuiteReader.Included suite =
        root.get("suite").map(path -> suites.read(path, types)).orElse(SuiteReader.Included.NONE);
    Contract contract =
        new Contract(
            table,
            root.get("description").map(Node::text).orElse(null),
            root.get("owner").map(Node::text).orElse(null),
            origin,
            load,
            columns,
            root.choice("extra_columns", isProduct ? ExtraColumns.KEEP : ExtraColumns.BLOCK),
            missing(root),
            root.get("max_invalid").map(Margin::of).orElse(isTopic ? Margin.ALL : Margin.NONE),
            root.choice(
                "redelivery",
                load.mode() == Load.Mode.APPEND ? Redelivery.BLOCK : Redelivery.APPEND),
            root.get("max_wait").map(Node::duration).orElse(Contract.DEFAULT_MAX_WAIT),
            root.get("due").map(Schedule::read).orElse(null),
            HistoryChecks.verified(
                Check.withNames(
                    Sql.concat(checks.checks(), suite.checks()).stream()
                        .map(check -> isTopic ? forMessages(check) : check)
                        .toList())),
            root.items("tests"),
            definition
                + suite.text()
                + ContractSql.writtenElsewhere(
                    ContractSql.all(origin, load, columns, checks.checks())),
            ContractFingerprint.of(root),
            Map.of(),
            new Contract.Written(written, suite.text()));
    requireDeclaredPlaceholders(contract, root);
    ShapingKeys.verify(contract, root);
    KeyGuards.refuseWaivers(contract);
    if (contract.listsAllColumns()) {
      List<String> names = columns.stream().map(ColumnSpec::name).toList();
      contract.checks().stream()
          .filter(check -> check.type().judges() != CheckType.Judges.QUERY)
          .flatMap(check -> check.refs(Ref.Column.class).stream())
          .filter(column -> ColumnPath.of(column.name(), names).isEmpty())
          .forEach(column -> column.node().oneOf("column", names));
      root.get("key")
          .ifPresent(key -> key.oneOrMore().forEach(column -> column.oneOf("column", names)));
      root.get("watermark").ifPresent(column -> column.oneOf("column", names));
      for (Load.Partition each : load.partitions()) {
        Node.scalar(each.place().location(), Node.Kind.TEXT, each.column()).oneOf("column", names);
      }
    }
    if (contract.isProduct()) {
      refuseForProduct(contract);
    }
    return contract;
  }

  private static void requireDeclaredPlaceholders(Contract contract, Node root) {
    List<String> names = Lists.map(contract.columns(), ColumnSpec::name);
    for (String name : contract.pathColumns().placeholders()) {
      if (!names.contains(name)) {
        throw root.require("from")
            .require("files")
            .error(
                "{%s} fills a column from the path, and 'columns' declares none of that name. %s",
                name,
                Names.nearest(name, names)
                    .map(near -> "Did you mean {" + near + "}?")
                    .orElse("Declare it, or write * in its place."));
      }
    }
  }

  /** A batch may be one message, so no default share of it is a sensible limit. */
  private static Check forMessages(Check check) {
    return check.onFail() == OnFail.QUARANTINE && !check.tolerance().isGiven()
        ? check.unlimited(OnFail.QUARANTINE)
        : check;
  }

  private static void refuseForProduct(Contract product) {
    for (Check check : product.checks()) {
      if (check.onFail() == OnFail.WAIT) {
        throw check
            .place()
            .error(
                "a product is built anew when its parent changes, so its rows need not wait. Use"
                    + " on_fail: quarantine.");
      }
    }
  }

  private static List<String> keysOf(OriginType type) {
    return type.keys().stream().map(OriginType.Key::name).toList();
  }

  private static Origin origin(Node from, List<OriginType> types) {
    List<OriginType> chosen = types.stream().filter(type -> from.has(type.key())).toList();
    if (chosen.size() != 1) {
      from.allowing(types.stream().flatMap(type -> keysOf(type).stream()).distinct().toList());
      throw from.error("'from' needs exactly one of: %s.", Names.list(types, OriginType::key));
    }
    return chosen.get(0).configure(from.allowing(keysOf(chosen.get(0))));
  }

  private static List<ColumnSpec> columns(Node map, CheckReader checks) {
    Map<String, ColumnSpec> columns = new LinkedHashMap<>();
    for (Node.Entry entry : map.entries()) {
      String name = entry.name();
      if (name.isBlank() || Position.isReserved(name)) {
        String prefix = Position.RESERVED_PREFIX;
        throw entry.key().error("a column's name cannot be empty or start with " + prefix + ".");
      }
      ColumnSpec twin =
          columns.put(name.toLowerCase(Locale.ROOT), column(entry.key(), entry.value()));
      if (twin != null) {
        String both = "'" + name + "' and '" + twin.name() + "'";
        throw entry.key().error(both + " differ only in case, which SQL ignores. Rename one.");
      }
      entry.value().get("checks").ifPresent(list -> checks.read(list, entry.key()));
    }
    return List.copyOf(columns.values());
  }

  private static ColumnSpec column(Node name, Node spec) {
    if (spec.kind() == Node.Kind.TEXT) {
      return ColumnSpec.of(name.text(), TypeReader.read(spec));
    }
    // Before the keys, because an unquoted struct type inside braces leaves stray ones.
    Type type = spec.get("type").map(TypeReader::read).orElse(null);
    spec.allowing(COLUMN_KEYS);
    Node parse = spec.get("parse").orElse(null);
    if (parse != null && type == null) {
      throw parse.error("'parse' needs a 'type' beside it.");
    }
    Spelling spelling = parse == null || type == null ? null : Spelling.declared(parse, type);
    return new ColumnSpec(
        name.text(),
        spec.get("description").map(Node::text).orElse(null),
        type,
        spelling,
        spec.get("sensitive").map(Node::bool).orElse(null),
        Lists.map(spec.oneOrMore("aliases"), Node::text),
        spec.bool("optional", false),
        missing(spec),
        ValueAdjustment.read(spec, type, spelling),
        spec.get("compute").orElse(null));
  }

  private static List<String> missing(Node map) {
    return Lists.map(map.oneOrMore("missing"), Node::spelling);
  }
}
