package dev.weir.interop.export;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.check.Check;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.config.Node;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes a contract as the Avro schema of one record. */
final class AvroExporter {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final List<String> PRIMITIVES =
      List.of("null", "boolean", "int", "long", "float", "double", "bytes", "string");

  private final ChecksToExport pending;
  private final Set<String> typeNames = new HashSet<>(PRIMITIVES);

  private AvroExporter(ChecksToExport pending) {
    this.pending = pending;
  }

  static ExportedContract of(Contract contract) {
    AvroExporter avro = new AvroExporter(ChecksToExport.ofRecords(contract));
    OrderedMap record = avro.named("record", contract.table()).with("doc", contract.description());

    Set<String> taken = avro.validAmong(contract.columns().stream().map(ColumnSpec::name).toList());
    List<Object> fields = new ArrayList<>();
    for (ColumnSpec column : contract.columns()) {
      if (column.type() == null) {
        avro.pending.note(column.name() + " has no type, and is written as a string");
      }
      Type type = Objects.requireNonNullElse(column.type(), Type.TEXT);
      fields.add(
          avro.field(column.name(), column.name(), type, taken).with("doc", column.description()));
    }

    record.put("fields", fields);
    if (contract.extraColumns() == Contract.ExtraColumns.KEEP) {
      avro.pending.note(
          "left out extra_columns: keep, since a record has only the fields that it lists");
    }
    return new ExportedContract(Json.pretty(record) + "\n", avro.pending.notesOnRecords());
  }

  private Set<String> validAmong(List<String> names) {
    return names.stream()
        .filter(NAME.asMatchPredicate())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private OrderedMap field(String name, String path, Type type, Set<String> taken) {
    String valid = NAME.matcher(name).matches() ? name : unused(name, taken);
    if (!valid.equals(name)) {
      boolean isAlike = Names.loose(valid).equals(Names.loose(name));
      String warning = isAlike ? "" : ", which the contract will not recognise";
      pending.note(path + " is no Avro name, and is written as " + valid + warning);
    }
    Object written = nullable(path, type);
    // With a default, a registry takes an added field as backward compatible.
    return OrderedMap.of("name", valid)
        .with("type", written)
        .withIf(written instanceof List, "default", null);
  }

  private Object nullable(String path, Type type) {
    return pending.takePresence(path) ? type(path, type) : List.of("null", type(path, type));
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
      case DECIMAL ->
          logical("bytes", "decimal")
              .with("precision", type.precision())
              .with("scale", type.scale());
      case LIST ->
          OrderedMap.of("type", "array")
              .with("items", nullable(path + ColumnPath.EACH, type.element()));
      case STRUCT -> {
        List<Object> fields = new ArrayList<>();
        OrderedMap record = named("record", path).with("fields", fields);
        Set<String> taken = validAmong(new Schema(type.members()).names());
        for (Field member : type.members()) {
          fields.add(field(member.name(), path + "." + member.name(), member.type(), taken));
        }
        yield record;
      }

      case TEXT, FOREIGN ->
          pending.take("in", List.of(path), check -> enumeration(path, check)).orElse("string");
    };
  }

  private Optional<Object> enumeration(String path, Check in) {
    List<String> symbols = ChecksToExport.values(in).stream().map(Node::text).distinct().toList();
    boolean areNames = !symbols.isEmpty() && symbols.stream().allMatch(NAME.asMatchPredicate());
    return areNames ? Optional.of(named("enum", path).with("symbols", symbols)) : Optional.empty();
  }

  private OrderedMap named(String kind, String name) {
    return OrderedMap.of("type", kind)
        .with("name", unused(name.replace(ColumnPath.EACH, "_item"), typeNames));
  }

  private static OrderedMap logical(String stored, String meaning) {
    return OrderedMap.of("type", stored).with("logicalType", meaning);
  }

  private static String unused(String wanted, Set<String> taken) {
    String stem = wanted.replaceAll("[^A-Za-z0-9_]", "_").replaceFirst("^(?=[0-9])", "_");
    return Names.firstFree(stem, taken::add);
  }
}
