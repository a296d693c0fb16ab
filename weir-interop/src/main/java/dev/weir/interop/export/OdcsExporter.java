package dev.weir.interop.export;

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
import dev.weir.core.sql.Type;
import dev.weir.interop.odcs.EcmaRegex;
import dev.weir.interop.odcs.OdcsFormat;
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

  private final Contract contract;
  private final ChecksToExport rest;
  private final List<String> primaryKey;

  private OdcsExporter(Contract contract) {
    this.contract = contract;
    Set<String> followed =
        contract.checks().stream()
            .filter(check -> check.type().needsHistory())
            .map(check -> ChecksToExport.argument(check, "metric").text())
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
    this.rest = new ChecksToExport(contract, isBare);
    List<String> key = contract.load().key();
    ChecksToExport trial = new ChecksToExport(contract, isBare);
    boolean isPlainKey =
        key.stream()
                .allMatch(
                    part ->
                        contract.column(part).isPresent() && trial.take("not_null", List.of(part)))
            && trial.take("unique", key, OdcsExporter::withoutOptions).isPresent();
    this.primaryKey =
        isPlainKey && rest.take("unique", key, OdcsExporter::withoutOptions).isPresent()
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
    Map<String, Object> object = OrderedMap.of("name", contract.table(), "logicalType", "object");
    if (contract.description() != null) {
      object.put("description", contract.description());
    }
    object.put("properties", contract.columns().stream().map(this::column).toList());
    OdcsRuleExporter rules = new OdcsRuleExporter(rest);
    List<Object> quality = rules.ofTable();
    if (!quality.isEmpty()) {
      object.put("quality", quality);
    }
    own(object, tableKeys(rules.definitions()), "");
    Map<String, Object> root = OrderedMap.of("apiVersion", "v3.1.0", "kind", "DataContract");
    root.putAll(OrderedMap.of("id", contract.table(), "name", contract.table()));
    root.putAll(OrderedMap.of("version", "1.0.0", "status", "active"));
    if (contract.owner() != null) {
      root.put("team", Map.of("name", contract.owner()));
    }
    root.put("schema", List.of(object));
    if (!contract.origin().equals(Origin.NONE)) {
      rest.note("left out 'from', and how deliveries are found and read");
    }
    return new ExportedContract(YamlWriter.document(root), rest.notes());
  }

  private Map<String, Object> tableKeys(Map<String, Object> definitions) {
    Map<String, Object> keys = new LinkedHashMap<>();
    Load load = contract.load();
    if (contract.listsAllColumns()) {
      keys.put("extra_columns", Names.of(contract.extraColumns()));
    }
    if (!contract.missing().isEmpty()) {
      keys.put("missing", contract.missing());
    }
    if (contract.maxInvalid().amount().signum() > 0) {
      keys.put("max_invalid", contract.maxInvalid().toString());
    }
    if (load.mode() != Load.Mode.APPEND) {
      keys.put("load", Names.of(load.mode()));
    }
    if (load.mode() == Load.Mode.MERGE) {
      keys.put("key", load.key());
    }
    if (load.watermark() != null) {
      keys.put("watermark", load.watermark());
    }
    if (!load.partitions().isEmpty()) {
      keys.put("partition_by", load.partitions().stream().map(Load.Partition::place).toList());
    }
    if (!definitions.isEmpty()) {
      keys.put("define", definitions);
    }
    if (contract.checks().stream()
        .filter(check -> check.is("matches"))
        .anyMatch(check -> ChecksToExport.argument(check, "regex").toString().contains("$"))) {
      // In ECMA-262 it does not match before a final line feed.
      keys.put(OdcsFormat.PATTERNS, OdcsFormat.WEIR);
    }
    return keys;
  }

  private void own(Map<String, Object> element, Map<String, Object> keys, String whose) {
    if (!keys.isEmpty()) {
      element.put(
          "customProperties", List.of(OrderedMap.of("property", OdcsFormat.WEIR, "value", keys)));
      rest.note(
          "only Weir reads " + Names.list(keys.keySet()) + whose + ", from a custom property");
    }
  }

  private Map<String, Object> column(ColumnSpec column) {
    String name = column.name();
    Type type = column.type();
    Map<String, Object> property = OrderedMap.of("name", name);
    if (column.description() != null) {
      property.put("description", column.description());
    }
    if (type != null) {
      property.putAll(typed(name, type));
    }
    if (rest.take("not_null", List.of(name))) {
      property.put("required", true);
    }
    if (primaryKey.contains(name)) {
      property.putAll(
          OrderedMap.of("primaryKey", true, "primaryKeyPosition", primaryKey.indexOf(name) + 1));
    }
    rest.take("unique", List.of(name), OdcsExporter::withoutOptions)
        .ifPresent(check -> property.put("unique", true));
    if (Boolean.TRUE.equals(column.sensitive())) {
      property.put("classification", "confidential");
    }
    rest.take(
            "references",
            List.of(name),
            check ->
                Optional.of(ChecksToExport.argument(check, "to").oneOrMore().get(0).text())
                    .filter(SHORT_REFERENCE.asMatchPredicate()))
        .ifPresent(to -> property.put("relationships", List.of(Map.of("to", to))));
    rest.take("in", List.of(name), check -> Optional.of(OdcsRuleExporter.validValues(check, type)))
        .ifPresent(rule -> property.put("quality", List.of(rule)));
    Map<String, Object> keys = new LinkedHashMap<>();
    if (type != null && (type.isNested() || type.equals(Type.INT) || column.spelling() != null)) {
      keys.put("type", type.toString());
    }
    if (column.spelling() != null) {
      keys.put("parse", column.spelling().label());
    }
    own(property, keys, " of " + name);
    return property;
  }

  private Map<String, Object> typed(String path, Type type) {
    Map<String, Object> property =
        OrderedMap.of("logicalType", logical(type), "physicalType", type.toString());
    Map<String, Object> options = options(path, type);
    if (!options.isEmpty()) {
      property.put("logicalTypeOptions", options);
    }
    if (type.kind() == Type.Kind.LIST) {
      property.put("items", typed(path + ColumnPath.EACH, type.element()));
    } else if (type.isNested()) {
      property.put(
          "properties",
          type.members().stream()
              .map(
                  field -> {
                    Map<String, Object> member = OrderedMap.of("name", field.name());
                    member.putAll(typed(path + "." + field.name(), field.type()));
                    return member;
                  })
              .toList());
    }
    return property;
  }

  private static String logical(Type type) {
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
      options.putAll(rest.takeLength(path, "Length"));
      rest.takePattern(path, EcmaRegex::hasSameClasses)
          .ifPresent(regex -> options.put("pattern", regex));
      rest.take(
              "format",
              List.of(path),
              check ->
                  Optional.of(ChecksToExport.argument(check, "format").text())
                      .filter(format -> format.matches("email|uuid|ipv4|ipv6")))
          .ifPresent(format -> options.put("format", format));
    } else if (type.isNumber()) {
      options.putAll(rest.takeRange(path, Node::asNumber));
      // The standard's default is 32 bits.
      if (type.equals(Type.BIGINT) || type.isFloating()) {
        options.put("format", type.isFloating() ? "f64" : "i64");
      }
    } else if (type.isTime()) {
      options.putAll(
          rest.takeRange(path, bound -> Literals.time(bound.text()).map(time -> bound.text())));
      if (!type.equals(Type.DATE)) {
        options.put("timezone", type.equals(Type.TIMESTAMPTZ));
      }
    } else if (type.kind() == Type.Kind.LIST) {
      options.putAll(rest.takeLength(path, "Items"));
    }
    return options;
  }
}
