package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.iceberg.io.IcebergCalls;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.metrics.MetricsReporter;
import org.jspecify.annotations.Nullable;

/** Holds a change to one table until a release publishes it. Until then nobody can see it. */
public final class StagedTable {
  private static final Map<String, String> PROPERTIES =
      Map.of(
          TableProperties.FORMAT_VERSION, "2",
          TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "10",
          TableProperties.MANIFEST_MIN_MERGE_COUNT, "8");

  private static final MetricsReporter SILENT = report -> {};

  private final PublishedTables tables;
  private final TableKey key;
  private final @Nullable String pointer;
  private final @Nullable TableMetadata base;
  private final Map<String, String> properties = new HashMap<>(PROPERTIES);

  /** These columns have gone from int to bigint since rows were last added. */
  private final Set<Integer> widened = new HashSet<>();

  private StagedDataFiles files;
  private @Nullable Transaction transaction;
  private @Nullable TableMetadata restored;
  private @Nullable Set<String> sensitive;
  private boolean isReshaped;
  private boolean isDropped;

  /** Starts from {@code base}, which is older than the catalog's metadata if that is damaged. */
  StagedTable(
      PublishedTables tables,
      TableKey key,
      @Nullable TableMetadata base,
      List<DataFile> published) {
    this.tables = tables;
    this.key = key;
    this.pointer = tables.pointers().of(key).orElse(null);
    this.base = base;
    this.files = new StagedDataFiles(tables, published);
    if (base != null) {
      var operations = new ReadOnlyTableOperations(base, tables.files());
      transaction = new BaseTable(operations, key.toString(), SILENT).newTransaction();
    }
  }

  /** Returns a dropped table as one that does not exist yet. Earlier releases keep their rows. */
  static StagedTable afterDrop(PublishedTables tables, TableKey key, TableMetadata base) {
    StagedTable table = new StagedTable(tables, key, base, List.of());
    table.transaction = null;
    return table;
  }

  public boolean exists() {
    return transaction != null;
  }

  boolean isChanged() {
    return isReshaped || files.isChanged();
  }

  /** Returns the table as it would be published, if it has a schema yet. */
  public Optional<TableContents> contents() {
    return exists() ? Optional.of(files.contents(open().table())) : Optional.empty();
  }

  public long rows() {
    return contents().map(TableContents::count).orElse(0L);
  }

  /** Starts the table afresh under any schema. Earlier releases keep their rows. */
  public void replace(Schema schema) {
    if (pointer != null && base == null && !properties.containsKey(ReleaseTags.REBUILT_IN)) {
      throw WeirException.invalid(
          "The catalog has another tool's table named "
              + key
              + ". Rename or drop it with that tool, or give Weir's table another name.");
    }
    transaction = IcebergCalls.guarded("create " + key.table(), () -> startAfresh(schema));
    files = new StagedDataFiles(tables, List.of());
    isReshaped = true;
  }

  /** Leaves the table with its columns and no rows, and marks it as one that Weir no longer has. */
  void drop() {
    replace(base == null ? Schema.NONE : IcebergSchemas.fromIceberg(base.schema()).schema());
    isDropped = true;
  }

  private Transaction startAfresh(Schema schema) {
    var columns = IcebergSchemas.toIceberg(schema);
    String location = tables.files().locations().uri(key.folder());
    PartitionSpec none = PartitionSpec.unpartitioned();
    TableMetadata start =
        base == null
            ? TableMetadata.newTableMetadata(columns, none, location, properties)
            : withoutRetyped(base, schema)
                .buildReplacement(columns, none, SortOrder.unsorted(), location, properties);
    return Transactions.createOrReplaceTableTransaction(
        key.toString(), new ReadOnlyTableOperations(start, tables.files()), start, SILENT);
  }

  /** Starts a damaged table afresh in a release, with the columns that it is known to have had. */
  void rebuild(long release) {
    markRepaired(release);
    replace(base == null ? Schema.NONE : IcebergSchemas.fromIceberg(base.schema()).schema());
  }

  /** Records that the releases before this one may have been lost to damage. */
  void markRepaired(long release) {
    properties.put(ReleaseTags.REBUILT_IN, Long.toString(release));
  }

  /**
   * Iceberg would keep a column's id by its name. Under another type, the bounds and partitions of
   * earlier releases would then be misread.
   */
  private static TableMetadata withoutRetyped(TableMetadata table, Schema next) {
    Set<String> retyped =
        IcebergSchemas.fromIceberg(table.schema()).schema().fields().stream()
            .filter(old -> next.names().contains(old.name()) && !next.fields().contains(old))
            .map(Field::name)
            .collect(Collectors.toSet());
    return retyped.isEmpty()
        ? table
        : TableMetadata.buildFrom(table)
            .setDefaultPartitionSpec(PartitionSpec.unpartitioned())
            .setCurrentSchema(
                new org.apache.iceberg.Schema(
                    table.schema().columns().stream()
                        .filter(column -> !retyped.contains(column.name()))
                        .toList()),
                table.lastColumnId())
            .build();
  }

  /** Creates the table, or adds and widens its columns. */
  public void evolve(Schema schema) {
    if (transaction == null) {
      replace(schema);
      return;
    }
    StoredSchema before = IcebergSchemas.fromIceberg(open().table().schema());
    if (!before.schema().fields().containsAll(schema.fields())) {
      for (Field old : before.schema().fields()) {
        if (old.type().equals(Type.INT)
            && schema.fields().contains(new Field(old.name(), Type.BIGINT))) {
          widened.add(before.id(List.of(old.name())));
        }
      }
      open().updateSchema().unionByNameWith(IcebergSchemas.toIceberg(schema)).commit();
      isReshaped = true;
    }
  }

  /**
   * Gives any type to a column that is known to have no values. It gets a new id, which the
   * existing files lack, so none of them is written again.
   */
  public void retypeEmpty(Field column) {
    String name = column.name();
    if (contents().filter(now -> now.schema().has(name)).isEmpty()) {
      return;
    }
    List<String> order = contents().orElseThrow().schema().names();
    var type = IcebergSchemas.toIceberg(Schema.of(column)).columns().get(0).type();
    UpdateSchema update = open().updateSchema().deleteColumn(name).addColumn(null, name, type);
    int place = order.indexOf(name);
    (place == 0 ? update.moveFirst(name) : update.moveAfter(name, order.get(place - 1))).commit();
    isReshaped = true;
  }

  /** Does the same as {@link #evolve}, except that a table without rows takes any schema. */
  public void reshape(Schema schema) {
    if (contents().filter(now -> now.count() == 0 && !now.schema().equals(schema)).isPresent()) {
      replace(schema);
    } else {
      evolve(schema);
    }
  }

  public void partitionBy(List<Load.Partition> partitions) {
    isReshaped |=
        IcebergCalls.guarded(
            "partition " + key.table(), () -> TablePartitioning.change(open(), partitions));
  }

  /** Has the manifests record the bounds of each column, except the sensitive ones. */
  public void recordBoundsExcept(Set<String> sensitiveColumns) {
    sensitive = sensitiveColumns;
  }

  /** Records a digest of each new file's rows, by which a repair can prove that it has them. */
  public void takeDigests(Engine engine) {
    if (exists()) {
      files.takeDigests(open().table(), engine);
    }
  }

  /** Writes rows, whose columns are the table's by name, and proves that there are so many. */
  public void add(Dataset rows, long count, EngineSession session) {
    if (!widened.isEmpty()) {
      files.replaceAnnotated(open().table(), widened, session);
      widened.clear();
    }
    if (count > 0) {
      files.add(open().table(), rows, count, session);
    }
  }

  /** Removes the rows of {@link TableContents#ranked} that meet a condition, and counts them. */
  public long delete(Expr condition, EngineSession session) {
    return rows() == 0 || condition.equals(Sql.FALSE)
        ? 0
        : delete(contents().orElseThrow().ranked().rows().where(condition), condition, session);
  }

  /** Does the same for rows whose positions have been {@code found} already. */
  public long delete(Relation found, Expr condition, EngineSession session) {
    return files.delete(open().table(), found, condition, session);
  }

  /** Goes back to the rows and columns of one of its snapshots. */
  void restore(Snapshot snapshot) {
    String repairedIn = properties.get(ReleaseTags.REBUILT_IN);
    restored =
        TableMetadata.buildFrom(requireNonNull(base))
            // Today's partitions may name a column that it lacks. The next delivery sets them.
            .setDefaultPartitionSpec(PartitionSpec.unpartitioned())
            .setCurrentSchema(snapshot.schemaId())
            .setProperties(
                repairedIn == null ? Map.of() : Map.of(ReleaseTags.REBUILT_IN, repairedIn))
            .setBranchSnapshot(snapshot.snapshotId(), SnapshotRef.MAIN_BRANCH)
            .build();
  }

  /** Moves the new files into place, and returns the metadata that a release is to tag. */
  TableMetadata finish() throws IOException {
    if (isDropped) {
      open().newAppend().set(ReleaseTags.DROPPED, "true").commit();
    } else if (isChanged()) {
      // A new schema needs a snapshot even without files, as a tag has its snapshot's schema.
      files.commitTo(
          open(),
          sensitive == null ? List.of() : ColumnBounds.columns(open().table().schema(), sensitive));
    }
    return restored != null ? restored : ((BaseTransaction) open()).currentMetadata();
  }

  @Nullable String pointer() {
    return pointer;
  }

  @Nullable TableMetadata base() {
    return base;
  }

  private Transaction open() {
    return requireNonNull(transaction);
  }
}
