package dev.weir.lake.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.core.Names;
import dev.weir.core.contract.Load;
import dev.weir.core.sql.Position;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/**
 * The names of partition fields. A retyped column gets a new id and keeps its name. Iceberg before
 * 1.11 refuses a table in which a partition of one column has the name of another, in any of the
 * table's schemas, so such a partition is named by its column's id.
 */
final class PartitionNames {
  private PartitionNames() {}

  /** The name that the table has had for this partition, or else a new one. */
  static String of(Table table, Load.Partition partition) {
    int source = table.schema().findField(partition.column()).fieldId();
    return table.specs().values().stream()
        .flatMap(spec -> spec.fields().stream())
        .filter(field -> field.sourceId() == source && Partitions.grain(field) == partition.grain())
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

  /** The same metadata, in which no partition has the name of another column than its own. */
  static TableMetadata distinct(TableMetadata table) {
    if (table.specs().stream()
        .flatMap(spec -> spec.fields().stream())
        .noneMatch(field -> isTaken(table, field.name(), field.sourceId()))) {
      return table;
    }
    // Iceberg has no call that changes a spec which is in use.
    JsonNode json = JsonUtil.parse(TableMetadataParser.toJson(table), node -> node);
    for (JsonNode spec : json.path("partition-specs")) {
      for (JsonNode field : spec.path("fields")) {
        String name = field.path("name").asText();
        int source = field.path("source-id").asInt();
        if (isTaken(table, name, source)) {
          ((ObjectNode) field).put("name", Position.RESERVED_PREFIX + name + "_" + source);
        }
      }
    }
    return TableMetadataParser.fromJson(json);
  }

  private static boolean isTaken(TableMetadata table, String name, int source) {
    return table.schemas().stream()
        .map(schema -> schema.findField(name))
        .anyMatch(column -> column != null && column.fieldId() != source);
  }
}
