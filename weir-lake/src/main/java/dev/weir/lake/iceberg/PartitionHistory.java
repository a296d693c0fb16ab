package dev.weir.lake.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.core.Names;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Position;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the partitions of earlier releases readable when their columns change. Iceberg 1.10 reads
 * every partition spec by the table's current schema, even for an old tag, and takes the values of
 * an identity partition from the manifest, in today's type.
 */
final class PartitionHistory {
  private PartitionHistory() {}

  /** Returns the name that the table has had for this partition, or else a new one. */
  static String name(Table table, Load.Partition partition) {
    int source = table.schema().findField(partition.column()).fieldId();
    return table.specs().values().stream()
        .flatMap(spec -> spec.fields().stream())
        .filter(field -> field.sourceId() == source && !field.transform().isVoid())
        .filter(field -> TablePartitioning.grain(field) == partition.grain())
        .map(PartitionField::name)
        .findFirst()
        .orElse(
            partition.grain() == Load.Grain.VALUE
                ? partition.column()
                // Iceberg's own name, such as paid_year, may be or become that of a column.
                : Position.RESERVED_PREFIX
                    + partition.column()
                    + "_"
                    + Names.of(partition.grain()));
  }

  /**
   * Makes an identity partition void if the step from {@code base} widens, narrows or drops its
   * column, so that engines take its values from the data files. The next delivery partitions anew.
   * It also renames a partition that has another column's name, which Iceberg 1.10 refuses.
   */
  static TableMetadata keptReadable(@Nullable TableMetadata base, TableMetadata next) {
    Set<Integer> retired =
        fieldIds(next, field -> isRetyped(field, base == null ? next : base, next));
    Set<Integer> renamed = fieldIds(next, field -> isNamedAsAnother(field, next));
    if (retired.isEmpty() && renamed.isEmpty()) {
      return next;
    }
    boolean losesDefault =
        next.spec().fields().stream().anyMatch(field -> retired.contains(field.fieldId()));
    TableMetadata table =
        losesDefault
            ? TableMetadata.buildFrom(next)
                .setDefaultPartitionSpec(PartitionSpec.unpartitioned())
                .build()
            : next;
    // Iceberg has no call that changes a spec which is in use.
    JsonNode json = JsonUtil.parse(TableMetadataParser.toJson(table), node -> node);
    for (JsonNode spec : json.path("partition-specs")) {
      for (JsonNode field : spec.path("fields")) {
        int id = field.path("field-id").asInt();
        if (retired.contains(id)) {
          ((ObjectNode) field).put("transform", "void");
        }
        String name = field.path("name").asText();
        if ((retired.contains(id) || renamed.contains(id)) && !Position.isReserved(name)) {
          ((ObjectNode) field).put("name", Position.RESERVED_PREFIX + name + "_" + id);
        }
      }
    }
    return TableMetadataParser.fromJson(json);
  }

  private static Set<Integer> fieldIds(TableMetadata table, Predicate<PartitionField> isChosen) {
    return table.specs().stream()
        .flatMap(spec -> spec.fields().stream())
        .filter(isChosen)
        .map(PartitionField::fieldId)
        .collect(Collectors.toSet());
  }

  private static boolean isRetyped(PartitionField field, TableMetadata base, TableMetadata next) {
    var before = base.schema().findType(field.sourceId());
    var after = next.schema().findType(field.sourceId());
    return field.transform().isIdentity()
        && (after == null || (before != null && !before.equals(after)));
  }

  private static boolean isNamedAsAnother(PartitionField field, TableMetadata table) {
    return table.schemas().stream()
        .map(schema -> schema.findField(field.name()))
        .anyMatch(column -> column != null && column.fieldId() != field.sourceId());
  }
}
