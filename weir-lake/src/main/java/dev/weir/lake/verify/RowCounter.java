package dev.weir.lake.verify;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.engine.Engine;
import dev.weir.core.gate.Rank;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.core.sql.TableScan;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.ContractStore;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.iceberg.TableInventory;
import dev.weir.lake.iceberg.TableNamespace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows that a table, its quarantine or its waiting rows hold of each delivery, and
 * compares them with the catalog's counts in the latest release.
 */
final class RowCounter {
  private final TableInventory table;
  private final StoredSchema schema;
  private final Map<Long, LoadRecord> loads;

  /** The deliveries that were loaded from this release on must still have all their rows. */
  private final long exactSince;

  /** A table's row has the rank of its delivery or, in a merge of messages, one just below it. */
  private final NavigableMap<Long, Long> deliveriesByRank = new TreeMap<>();

  /** This has the rows that were found by delivery, and under 0 those of no delivery. */
  private final Map<Long, Long> found = new TreeMap<>();

  private RowCounter(
      TableInventory table, StoredSchema schema, Map<Long, LoadRecord> loads, long exactSince) {
    this.exactSince = exactSince;
    this.table = table;
    this.schema = schema;
    this.loads = loads;
    LoadRecord.timeline(loads.values())
        .forEach(load -> deliveriesByRank.put(load.rank(), load.delivery()));
  }

  /** A product has no deliveries, and a table without readable metadata cannot be counted. */
  static Optional<RowCounter> of(TableInventory table, Lake lake) {
    StoredSchema schema = table.latest();
    TableState state = lake.history().tables().get(table.owner());
    if (schema == null
        || state == null
        || state.definition() != null
        || columnOf(table).isEmpty()) {
      return Optional.empty();
    }
    // A merge displaces rows of earlier deliveries, and the catalog does not count those.
    long exactSince =
        table.namespace() == TableNamespace.TABLES
            ? new ContractStore(lake.database()).appendsSince(table.owner())
            : 0;
    return Optional.of(
        new RowCounter(table, schema, lake.loads().of(table.owner(), Long.MAX_VALUE), exactSince));
  }

  private static Optional<String> columnOf(TableInventory table) {
    return switch (table.namespace()) {
      case TABLES -> Optional.of(Rank.COLUMN);
      case QUARANTINE -> Optional.of("delivery");
      case WAITING -> Optional.of(Position.RESERVED_PREFIX + "delivery");
      case HISTORY, DELETED, VIOLATIONS, ENTITIES -> Optional.empty();
    };
  }

  /** Counts the rows of files that match their checksums. */
  void add(List<Path> files, Engine engine) {
    Expr column = Sql.column(columnOf(table).orElseThrow());
    Relation rows =
        TableScan.of(schema, Lists.map(files, Path::toString), false, TableScan.Storage.LOCAL);
    engine.query(
        rows.select(column.as("origin"), Sql.COUNT_ROWS.as("n")).groupBy(List.of(column)),
        row ->
            found.merge(
                row.get("origin") == null ? 0 : deliveryOf(row.count("origin")),
                row.count("n"),
                Long::sum));
  }

  private long deliveryOf(long value) {
    if (table.namespace() != TableNamespace.TABLES) {
      return value;
    }
    Map.Entry<Long, Long> delivery = deliveriesByRank.ceilingEntry(value);
    return delivery == null ? 0 : delivery.getValue();
  }

  /** Call it once all files have been added. */
  List<Damage> miscounts(long release) {
    Set<Long> deliveries = new TreeSet<>(found.keySet());
    deliveries.addAll(loads.keySet());
    List<Damage> damage = new ArrayList<>();
    for (long delivery : deliveries) {
      long rows = found.getOrDefault(delivery, 0L);
      LoadRecord load = loads.get(delivery);
      long counted = counted(load);
      if (rows > counted || (rows < counted && load != null && load.release() >= exactSince)) {
        damage.add(
            new Damage(
                table.key().folder(),
                Damage.Kind.COUNTS,
                "has %s of %s where the catalog counts %s"
                    .formatted(
                        Plural.of(rows, "row"),
                        delivery == 0 ? "no delivery" : "delivery " + delivery,
                        Plural.number(counted)),
                List.of(table.owner()),
                List.of(release),
                delivery == 0 ? List.of() : List.of(delivery)));
      }
    }
    return damage;
  }

  private long counted(@Nullable LoadRecord load) {
    if (load == null || !load.isLoaded()) {
      return 0;
    }
    return switch (table.namespace()) {
      case QUARANTINE -> load.quarantined() - load.waiting();
      case WAITING -> load.waiting();
      default -> load.loaded();
    };
  }
}
