package dev.weir.lake.iceberg.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.core.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRefParser;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/**
 * Splits a table's {@code metadata.json} into parts that seldom change, and joins them again. The
 * keys are those of Iceberg's specification. The logs of earlier files and snapshots start anew.
 */
public final class MetadataParts {
  private static final String SNAPSHOT = "snapshot/";
  private static final String REF = "ref/";
  private static final String FIELDS = "fields/";

  private MetadataParts() {}

  /** Each part's name changes with its content, so only new ones need to be printed. */
  static Map<String, Supplier<String>> of(TableMetadata table) {
    Map<String, Supplier<String>> parts = new HashMap<>();
    for (Snapshot snapshot : table.snapshots()) {
      parts.put(
          SNAPSHOT + LakePaths.fileName(snapshot.manifestListLocation()),
          () -> SnapshotParser.toJson(snapshot, false));
    }
    table
        .refs()
        .forEach(
            (name, ref) ->
                parts.put(
                    REF + ref.snapshotId() + "/" + name,
                    () -> SnapshotRefParser.toJson(ref, false)));
    for (ObjectNode fields : List.of(structure(table), progress(table))) {
      String json = fields.toString();
      parts.put(FIELDS + UUID.nameUUIDFromBytes(json.getBytes(UTF_8)), () -> json);
    }
    return parts;
  }

  private static ObjectNode structure(TableMetadata table) {
    ObjectNode fields =
        JsonUtil.mapper()
            .createObjectNode()
            .put("format-version", table.formatVersion())
            .put("table-uuid", table.uuid())
            .put("location", table.location())
            .put("last-column-id", table.lastColumnId())
            .put("current-schema-id", table.currentSchemaId())
            .put("default-spec-id", table.defaultSpecId())
            .put("last-partition-id", table.lastAssignedPartitionId())
            .put("default-sort-order-id", table.defaultSortOrderId());
    new TreeMap<>(table.properties()).forEach(fields.putObject("properties")::put);
    addAll(fields.putArray("schemas"), Lists.map(table.schemas(), SchemaParser::toJson));
    addAll(
        fields.putArray("partition-specs"), Lists.map(table.specs(), PartitionSpecParser::toJson));
    addAll(fields.putArray("sort-orders"), Lists.map(table.sortOrders(), SortOrderParser::toJson));
    return fields;
  }

  private static ObjectNode progress(TableMetadata table) {
    return JsonUtil.mapper()
        .createObjectNode()
        .put("last-sequence-number", table.lastSequenceNumber())
        .put(
            "current-snapshot-id",
            table.currentSnapshot() == null ? -1 : table.currentSnapshot().snapshotId());
  }

  private static void addAll(ArrayNode array, List<String> texts) {
    texts.forEach(text -> array.add(tree(text)));
  }

  private static JsonNode tree(String json) {
    return JsonUtil.parse(json, node -> node);
  }

  /** Returns the metadata, unless the parts are missing or do not make a whole. */
  public static Optional<TableMetadata> join(Map<String, String> parts) {
    ObjectNode whole = JsonUtil.mapper().createObjectNode();
    List<JsonNode> snapshots = new ArrayList<>();
    ObjectNode refs = whole.putObject("refs");
    try {
      parts.forEach(
          (name, json) -> {
            if (name.startsWith(SNAPSHOT)) {
              snapshots.add(tree(json));
            } else if (name.startsWith(REF)) {
              refs.set(name.split("/", 3)[2], tree(json));
            } else {
              whole.setAll((ObjectNode) tree(json));
            }
          });
      snapshots.sort(
          Comparator.comparingLong(snapshot -> snapshot.path("sequence-number").asLong()));
      whole.putArray("snapshots").addAll(snapshots);
      whole.put(
          "last-updated-ms",
          snapshots.stream()
              .mapToLong(snapshot -> snapshot.path("timestamp-ms").asLong())
              .max()
              .orElse(0));
      // Iceberg cannot expire snapshots unless this log ends with the current one.
      whole
          .putArray("snapshot-log")
          .addObject()
          .put("snapshot-id", whole.path("current-snapshot-id").asLong())
          .put("timestamp-ms", whole.path("last-updated-ms").asLong());
      return Optional.of(TableMetadataParser.fromJson(whole));
    } catch (RuntimeException incomplete) {
      return Optional.empty();
    }
  }
}
