package dev.weir.interop.export;

import static dev.weir.interop.export.ChecksToExport.argument;

import dev.weir.core.Names;
import dev.weir.core.check.Check;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.check.Literals;
import dev.weir.core.check.OnFail;
import dev.weir.core.config.Node;
import dev.weir.core.config.YamlWriter;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.Origin;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import dev.weir.interop.odcs.EcmaRegex;
import dev.weir.interop.odcs.OdcsFormat;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes a contract in ODCS 3.1: in the standard's own words where those mean the same, and
 * otherwise as custom rules and properties, which Weir reads back.
 */
final class OdcsExporter {
  private static final Pattern SHORT_REFERENCE = Pattern.compile("[A-Za-z_]\\w*\\.[A-Za-z_]\\w*");

  private static final Map<String, String> FORMATS =
      Map.of("email", "email", "uuid", "uuid", "ipv4", "ipv4", "ipv6", "ipv6");

  private final Contract contract;
  private final ChecksToExport pending;
  private final List<String> primaryKey;

  private OdcsExporter(Contract contract) {
    this.contract = contract;
    Set<String> followed =
        contract.checks().stream()
            .filter(check -> check.type().needsHistory())
            .map(check -> argument(check, "metric").text())
            .collect(Collectors.toSet());
    // An option of a property has no name, description or severity to carry.
    Predicate<Check> isBare =
        check ->
            check.onFail() == OnFail.BLOCK
                && check.isStrict()
                && !check.named()
                && check.description() == null
                && check.expectation() == null
                && !followed.contains(check.name())
                && !followed.contains(check.type().name());
    this.pending = new ChecksToExport(contract, isBare);
    List<String> key = contract.load().key();
    ChecksToExport trial = new ChecksToExport(contract, isBare);
    boolean isPlainKey =
        key.stream()
                .allMatch(
                    part ->
                        contract.column(part).isPresent() && trial.take("not_null", List.of(part)))
            && trial.take("unique", key, OdcsExporter::withoutOptions).isPresent();
    this.primaryKey =
        isPlainKey && pending.take("unique", key, OdcsExporter::withoutOptions).isPresent()
            ? key
            : List.of();
  }

  static ExportedContract of(Contract contract) {
    return new OdcsExporter(contract).write();
  }

  private static Optional<Check> withoutOptions(Check check) {
    return Optional.of(check).filter(one -> one.args().written().size() == 1);
  }

  private ExportedContract write() {
    OrderedMap object =
        OrderedMap.of("name", contract.table())
            .with("logicalType", "object")
            .with("description", contract.description())
            .with("properties", contract.columns().stream().map(this::column).toList());
    OdcsRuleExporter rules = new OdcsRuleExporter(pending);
    List<Object> quality = rules.ofTable();
    own(object.withIf(!quality.isEmpty(), "quality", quality), tableKeys(rules.definitions()), "");
    OrderedMap root =
        OrderedMap.of("apiVersion", "v3.1.0")
            .with("kind", "DataContract")
            .with("id", contract.table())
            .with("name", contract.table())
            .with("version", "1.0.0")
            .with("status", "active")
            .withIf(contract.owner() != null, "team", OrderedMap.of("name", contract.owner()))
            .with("schema", List.of(object));
    if (!contract.origin().equals(Origin.none())) {
      pending.note("left out 'from', and how deliveries are found and read");
    }
    return new ExportedContract(YamlWriter.document(root), pending.notes());
  }

  private OrderedMap tableKeys(Map<String, Object> definitions) {
    Load load = contract.load();
    List<?> partitions = load.partitions().stream().map(Load.Partition::place).toList();
    // In ECMA-262, $ does not match before a final line feed.
    boolean usesDollar =
        contract.checks().stream()
            .filter(check -> check.is("matches"))
            .anyMatch(check -> argument(check, "regex").toString().contains("$"));
    return new OrderedMap()
        .withIf(contract.listsAllColumns(), "extra_columns", Names.of(contract.extraColumns()))
        .withIf(!contract.missing().isEmpty(), "missing", contract.missing())
        .withIf(
            contract.maxInvalid().amount().signum() > 0,
            "max_invalid",
            contract.maxInvalid().toString())
        .withIf(load.mode() != Load.Mode.APPEND, "load", Names.of(load.mode()))
        .withIf(load.mode() == Load.Mode.MERGE, "key", load.key())
        .with("watermark", load.watermark())
        .with(
            "delete_when", load.deleteWhen() == null ? null : pending.sql(load.deleteWhen()).text())
        .withIf(!partitions.isEmpty(), "partition_by", partitions)
        .withIf(!definitions.isEmpty(), "define", definitions)
        .withIf(usesDollar, OdcsFormat.PATTERNS, OdcsFormat.WEIR);
  }

  /** Adds the keys that only Weir reads, as a custom property. */
  private void own(Map<String, Object> element, Map<String, Object> keys, String whose) {
    if (!keys.isEmpty()) {
      element.put(
          "customProperties",
          List.of(OrderedMap.of("property", OdcsFormat.WEIR).with("value", keys)));
      pending.note(
          "only Weir reads " + Names.list(keys.keySet()) + whose + ", from a custom property");
    }
  }

  private Map<String, Object> column(ColumnSpec column) {
    String name = column.name();
    Type type = column.type();
    OrderedMap property = OrderedMap.of("name", name).with("description", column.description());
    if (type != null) {
      addType(property, name, type);
    }
    List<String> own = List.of(name);
    property
        .withIf(pending.take("not_null", own), "required", true)
        .withIf(primaryKey.contains(name), "primaryKey", true)
        .withIf(primaryKey.contains(name), "primaryKeyPosition", primaryKey.indexOf(name) + 1)
        .withIf(
            pending.take("unique", own, OdcsExporter::withoutOptions).isPresent(), "unique", true)
        .withIf(Boolean.TRUE.equals(column.sensitive()), "classification", "confidential");
    pending
        .take("references", own, OdcsExporter::shortReference)
        .ifPresent(to -> property.put("relationships", List.of(Map.of("to", to))));
    pending
        .take("in", own, check -> Optional.of(OdcsRuleExporter.validValues(check, type)))
        .ifPresent(rule -> property.put("quality", List.of(rule)));
    OrderedMap shaping = shapingKeys(column);
    boolean needsType =
        type != null && (type.isNested() || type.equals(Type.INT) || !shaping.isEmpty());
    OrderedMap keys = new OrderedMap().withIf(needsType, "type", String.valueOf(type));
    keys.putAll(shaping);
    own(property, keys, " of " + name);
    if (contract.isFromPath(name)) {
      pending.note(name + " comes from a file's path, and the export expects it in the data");
    }
    return property;
  }

  private OrderedMap shapingKeys(ColumnSpec column) {
    List<String> parse = column.spelling() == null ? List.of() : column.spelling().labels();
    ZoneId zone = column.adjustment().zone();
    return new OrderedMap()
        .withIf(!column.aliases().isEmpty(), "aliases", column.aliases())
        .withIf(column.optional(), "optional", true)
        .withIf(!parse.isEmpty(), "parse", parse.size() == 1 ? parse.get(0) : parse)
        .with("zone", zone == null ? null : zone.getId())
        .withIf(column.adjustment().rounds(), "round", true)
        .withIf(!column.missing().isEmpty(), "missing", column.missing())
        .with("compute", column.compute() == null ? null : pending.sql(column.compute()).text());
  }

  private static Optional<String> shortReference(Check references) {
    return Optional.of(argument(references, "to").oneOrMore().get(0).text())
        .filter(SHORT_REFERENCE.asMatchPredicate());
  }

  private OrderedMap addType(OrderedMap property, String path, Type type) {
    Map<String, Object> options = options(path, type);
    property
        .with("logicalType", logicalType(type))
        .with("physicalType", type.toString())
        .withIf(!options.isEmpty(), "logicalTypeOptions", options);
    if (type.kind() == Type.Kind.LIST) {
      return property.with(
          "items", addType(new OrderedMap(), path + ColumnPath.EACH, type.element()));
    }
    List<Object> members = new ArrayList<>();
    for (Field field : type.members()) {
      members.add(
          addType(OrderedMap.of("name", field.name()), path + "." + field.name(), field.type()));
    }
    return property.withIf(type.isNested(), "properties", members);
  }

  /** Returns the type's name in ODCS. Except for times, JSON Schema has the same names. */
  static String logicalType(Type type) {
    return switch (type.kind()) {
      case TEXT, FOREIGN -> "string";
      case BOOLEAN -> "boolean";
      case INT, BIGINT -> "integer";
      case DOUBLE, FLOAT, DECIMAL -> "number";
      case DATE -> "date";
      case TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> "timestamp";
      case LIST -> "array";
      case STRUCT -> "object";
    };
  }

  private Map<String, Object> options(String path, Type type) {
    Map<String, Object> options = new LinkedHashMap<>();
    if (type.isText()) {
      options.putAll(pending.takeLength(path, "Length"));
      pending
          .takePattern(path, EcmaRegex::hasSameClasses)
          .ifPresent(regex -> options.put("pattern", regex));
      pending.takeFormat(path, FORMATS).ifPresent(format -> options.put("format", format));
    } else if (type.isNumber()) {
      options.putAll(pending.takeRange(path, Node::asNumber));
      // The standard's default is 32 bits.
      if (type.equals(Type.BIGINT) || type.isFloating()) {
        options.put("format", type.isFloating() ? "f64" : "i64");
      }
    } else if (type.isTime()) {
      options.putAll(
          pending.takeRange(path, bound -> Literals.time(bound.text()).map(time -> bound.text())));
      if (!type.equals(Type.DATE)) {
        options.put("timezone", type.equals(Type.TIMESTAMPTZ));
      }
    } else if (type.kind() == Type.Kind.LIST) {
      options.putAll(pending.takeLength(path, "Items"));
    }
    return options;
  }
}
