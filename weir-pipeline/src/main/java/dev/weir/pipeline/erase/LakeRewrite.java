package dev.weir.pipeline.erase;

import dev.weir.core.Lists;
import dev.weir.core.engine.TableName;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.CountCorrection;
import dev.weir.lake.catalog.ReleaseHistory;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.iceberg.IcebergTables;
import dev.weir.lake.iceberg.MultiTableCommit;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.lake.iceberg.TableRewrite;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds the changes that one erasure makes to the Iceberg tables, in all kept releases. */
final class LakeRewrite {
  private final Lake lake;
  private final Map<Long, Map<String, TableState>> releases = new TreeMap<>();
  private final Map<String, Map<TableName, TableRewrite>> byOwner = new TreeMap<>();

  LakeRewrite(Lake lake) {
    this.lake = lake;
    ReleaseHistory history = lake.history();
    for (long release = history.keptFrom(1); release > 0; release = history.keptFrom(release + 1)) {
      releases.put(release, history.tables(release));
    }
  }

  /** Returns the tables of each kept release, the oldest first. */
  Map<Long, Map<String, TableState>> releases() {
    return releases;
  }

  /** Returns the names of the products or of the delivered tables that any kept release has. */
  Set<String> tables(boolean areProducts) {
    return releases.values().stream()
        .flatMap(tables -> tables.values().stream())
        .filter(table -> (table.definition() != null) == areProducts)
        .map(TableState::name)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Returns a table with its quarantine and all else that belongs to it. */
  Map<TableName, TableRewrite> partsOf(String table) {
    IcebergTables iceberg = lake.iceberg();
    return byOwner.computeIfAbsent(
        table,
        unused -> iceberg.rewrites(name -> iceberg.ownerOf(name).equals(Optional.of(table))));
  }

  Optional<TableRewrite> of(TableNamespace kind, String table) {
    return Optional.ofNullable(partsOf(table).get(kind.of(table)));
  }

  /** Returns the parts of a table that are of one kind, such as the violations of its rules. */
  List<TableRewrite> all(TableNamespace kind, String table) {
    return partsOf(table).entrySet().stream()
        .filter(part -> part.getKey().namespace().equals(kind.of(table).namespace()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Tells whether a table's rows, or their earlier versions, change in a release. */
  boolean changes(String table, long release) {
    return Stream.of(TableNamespace.TABLES, TableNamespace.HISTORY)
        .flatMap(kind -> of(kind, table).stream())
        .anyMatch(part -> part.changes(release));
  }

  /** Counts the rows that leave a part of a table in a release. */
  long lost(TableNamespace kind, String table, long release) {
    return of(kind, table)
        .map(part -> count(part.before(release)) - count(part.after(release)))
        .orElse(0L);
  }

  private static long count(Optional<TableContents> rows) {
    return rows.map(TableContents::count).orElse(0L);
  }

  /** Writes the files, which nobody sees until the returned commit is applied. */
  MultiTableCommit prepare() {
    return lake.iceberg()
        .prepare(byOwner.values().stream().flatMap(parts -> parts.values().stream()).toList());
  }

  /** Returns the state of each table whose counts change, by release. */
  List<CountCorrection.TableCounts> counts() {
    List<CountCorrection.TableCounts> counts = new ArrayList<>();
    releases.forEach(
        (release, tables) -> {
          for (TableState table :
              Lists.filter(tables.values(), its -> byOwner.containsKey(its.name()))) {
            long rows = lost(TableNamespace.TABLES, table.name(), release);
            long refused = lost(TableNamespace.QUARANTINE, table.name(), release);
            long waiting = lost(TableNamespace.WAITING, table.name(), release);
            if (rows != 0 || refused != 0 || waiting != 0) {
              counts.add(
                  new CountCorrection.TableCounts(
                      table.name(),
                      release,
                      table.rows() - rows,
                      table.quarantined() - refused - waiting,
                      table.waiting() - waiting));
            }
          }
        });
    return counts;
  }
}
