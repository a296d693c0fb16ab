package dev.weir.interop.export;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.check.Check;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.config.Node;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a contract as the Avro schema of one record. */
final class AvroExporter {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final List<String> PRIMITIVES =
      List.of("null", "boolean", "int", "long", "float", "double", "bytes", "string");

  private final ChecksToExport rest;
  private final Set<String> typeNames = new HashSet<>(PRIMITIVES);

  private AvroExporter(ChecksToExport rest) {
    this.rest = rest;
  }

  static ExportedContract of(Contract contract) {
    AvroExporter avro = new AvroExporter(ChecksToExport.ofRecords(contract));
    Map<String, Object> record = avro.named("record", contract.table());
    if (contract.description() != null) {
      record.put("doc", contract.description());
    }
    Set<String> taken = avro.validAmong(contract.columns().stream().map(ColumnSpec::name).toList());
    List<Object> fields = new ArrayList<>();
    for (ColumnSpec column : contract.columns()) {
      if (column.type() == null) {
        avro.rest.note(column.name() + " has no type, and is written as a string");
      }
      Map<String, @Nullable Object> field =
          avro.field(
              column.name(),
              column.name(),
              Objects.requireNonNullElse(column.type(), Type.TEXT),
              taken);
      if (column.description() != null) {
        field.put("doc", column.description());
      }
      fields.add(field);
    }
    record.put("fields", fields);
    if (contract.extraColumns() == Contract.ExtraColumns.KEEP) {
      avro.rest.note(
          "left out extra_columns: keep, since a record has only the fields that it lists");
    }
    return new ExportedContract(Json.pretty(record) + "\n", avro.rest.notesOnRecords());
  }

  private Set<String> validAmong(List<String> names) {
    return names.stream()
        .filter(NAME.asMatchPredicate())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private Map<String, @Nullable Object> field(
      String name, String path, Type type, Set<String> taken) {
    String valid = NAME.matcher(name).matches() ? name : unused(name, taken);
    if (!valid.equals(name)) {
      rest.note(
          path
              + " is no Avro name, and is written as "
              + valid
              + (Names.loose(valid).equals(Names.loose(name))
                  ? ""
                  : ", which the contract will not recognise"));
    }
    Map<String, @Nullable Object> field = new LinkedHashMap<>();
    field.put("name", valid);
    field.put("type", nullable(path, type));
    // With a default, a registry takes an added field as backward compatible.
    if (field.get("type") instanceof List) {
      field.put("default", null);
    }
    return field;
  }

  private Object nullable(String path, Type type) {
    return rest.takePresence(path) ? type(path, type) : List.of("null", type(path, type));
  }

  private Object type(String path, Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case INT -> "int";
      case BIGINT -> "long";
      case DOUBLE, FLOAT -> "double";
      case DATE -> logical("int", "date");
      case TIMESTAMP, TIMESTAMP_NS -> logical("long", "local-timestamp-micros");
      case TIMESTAMPTZ -> logical("long", "timestamp-micros");
      case DECIMAL -> {
        Map<String, Object> decimal = logical("bytes", "decimal");
        decimal.put("precision", type.precision());
        decimal.put("scale", type.scale());
        yield decimal;
      }
      case LIST ->
          OrderedMap.of("type", "array", "items", nullable(path + ColumnPath.EACH, type.element()));
      case STRUCT -> {
        Map<String, Object> record = named("record", path);
        Set<String> taken = validAmong(new Schema(type.members()).names());
        record.put(
            "fields",
            type.members().stream()
                .map(
                    member ->
                        field(member.name(), path + "." + member.name(), member.type(), taken))
                .toList());
        yield record;
      }
      case TEXT, FOREIGN ->
          rest.take("in", List.of(path), check -> enumeration(path, check)).orElse("string");
    };
  }

  private Optional<Object> enumeration(String path, Check in) {
    List<String> symbols = ChecksToExport.values(in).stream().map(Node::text).distinct().toList();
    if (symbols.isEmpty() || !symbols.stream().allMatch(NAME.asMatchPredicate())) {
      return Optional.empty();
    }
    Map<String, Object> type = named("enum", path);
    type.put("symbols", symbols);
    return Optional.of(type);
  }

  private Map<String, Object> named(String kind, String name) {
    return OrderedMap.of(
        "type", kind, "name", unused(name.replace(ColumnPath.EACH, "_item"), typeNames));
  }

  private static Map<String, Object> logical(String stored, String meaning) {
    return OrderedMap.of("type", stored, "logicalType", meaning);
  }

  private static String unused(String wanted, Set<String> taken) {
    String stem = wanted.replaceAll("[^A-Za-z0-9_]", "_").replaceFirst("^(?=[0-9])", "_");
    String name = stem;
    for (int copy = 2; !taken.add(name); copy++) {
      name = stem + "_" + copy;
    }
    return name;
  }
}
