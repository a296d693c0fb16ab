package dev.weir.lake.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.core.Lists;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.database.Lease;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/** Takes the Iceberg tables of an overlay back to a release, as if no later one had been made. */
public final class TableRewind {
  private final PublishedTables tables;

  TableRewind(PublishedTables tables) {
    this.tables = tables;
  }

  /** Removes all tables from the catalog but the parts of those that {@code isKept} names. */
  public void to(long release, Predicate<String> isKept, Lease lease) {
    MultiTableCommit commit = new MultiTableCommit(tables);
    Map<TableKey, String> gone = new HashMap<>();
    TableOwnership owners = tables.owners();
    tables
        .all()
        .forEach(
            (key, location) -> {
              TableMetadata table =
                  release > 0 && owners.of(key).filter(isKept).isPresent()
                      ? tables.metadata(key, location)
                      : null;
              Snapshot then =
                  table == null ? null : tables.snapshot(key, table, release).orElse(null);
              if (table == null || then == null) {
                gone.put(key, location);
              } else {
                commit.add(key, location, null, asOf(table, then, release));
              }
            });
    commit.apply(lease, () -> gone.forEach(tables.pointers()::remove));
  }

  /** Later columns go too, so that a new one gets the id that it got the first time. */
  private static TableMetadata asOf(TableMetadata table, Snapshot then, long release) {
    ObjectNode json = (ObjectNode) JsonUtil.parse(TableMetadataParser.toJson(table), node -> node);
    json.remove(List.of("snapshot-log", "metadata-log", "statistics", "partition-statistics"));
    ((ObjectNode) json.path("properties")).remove(ReleaseTags.REBUILT_IN);
    Map<String, Long> refs = new HashMap<>();
    table
        .refs()
        .forEach(
            (name, ref) -> {
              if (ReleaseTags.releaseOf(name).orElse(Long.MAX_VALUE) < release) {
                refs.put(name, ref.snapshotId());
              }
            });
    refs.put(ReleaseTags.of(release), then.snapshotId());
    ObjectNode listed = json.putObject("refs");
    refs.forEach((name, id) -> listed.putObject(name).put("snapshot-id", id).put("type", "tag"));
    listed
        .putObject(SnapshotRef.MAIN_BRANCH)
        .put("snapshot-id", then.snapshotId())
        .put("type", "branch");
    Set<Long> held = Set.copyOf(refs.values());
    int lastSchema =
        held.stream().mapToInt(id -> table.snapshot(id).schemaId()).max().orElseThrow();
    int lastColumn =
        table.schemas().stream()
            .filter(schema -> schema.schemaId() <= lastSchema)
            .mapToInt(org.apache.iceberg.Schema::highestFieldId)
            .max()
            .orElseThrow();
    retain(
        json.path("snapshots"), snapshot -> held.contains(snapshot.path("snapshot-id").asLong()));
    retain(json.path("schemas"), schema -> schema.path("schema-id").asInt() <= lastSchema);
    retain(
        json.path("partition-specs"),
        spec -> spec.findValues("source-id").stream().allMatch(id -> id.asInt() <= lastColumn));
    json.put("current-snapshot-id", then.snapshotId())
        .put("current-schema-id", then.schemaId())
        .put("last-column-id", lastColumn)
        // The next delivery sets the partitions.
        .put(
            "default-spec-id",
            Lists.find(table.specs(), spec -> spec.fields().isEmpty()).orElseThrow().specId());
    return TableMetadataParser.fromJson(json);
  }

  private static void retain(JsonNode array, Predicate<JsonNode> stays) {
    for (Iterator<JsonNode> items = array.iterator(); items.hasNext(); ) {
      if (!stays.test(items.next())) {
        items.remove();
      }
    }
  }
}
