package dev.weir.pipeline.overlay;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.TableName;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.collect.Collector;
import dev.weir.pipeline.evaluate.Evaluator;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.checks.StoredSchemaCheck;
import dev.weir.pipeline.plan.CollectResult;
import dev.weir.pipeline.plan.Planner;
import dev.weir.pipeline.publish.Candidate;
import dev.weir.pipeline.publish.StagedRelease;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeSnapshotReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.RowEquality;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reads a table's published deliveries again under today's contract, and compares the rows with the
 * published ones. Unlike a replay, it takes no open delivery, builds no product, and leaves out the
 * checks that only judge, so that nothing but the reading can make a difference.
 */
final class ReadingTrial {
  enum Result {
    SAME_ROWS,
    OTHER_ROWS,
    FAILS
  }

  private final LakeView view;
  private final Contract contract;
  private final TableState state;
  private final TableContents published;

  ReadingTrial(LakeView view, String table) {
    this.view = view;
    this.contract = view.contract(table);
    this.state = requireNonNull(view.states().get(table));
    this.published = published(TableName.of(table));
  }

  private TableContents published(TableName name) {
    return view.lake().iceberg().read(name, view.lake().history().latestRelease()).orElseThrow();
  }

  /** Says which declared columns the next delivery could not store beside the published rows. */
  List<String> conflicts() {
    if (published.count() == 0) {
      return List.of();
    }
    List<Field> declared = new ArrayList<>();
    for (ColumnSpec column : contract.columns()) {
      if (column.type() != null && !takesType(column.name(), column.type())) {
        declared.add(new Field(column.name(), column.type()));
      }
    }
    Schema schema = new Schema(declared);
    Dataset next =
        new Dataset(new Relation.Empty(schema), schema, contract.hiddenAmong(schema.names()));
    return StoredSchemaCheck.conflicts(next, published.schema(), contract);
  }

  /** A column that has only been null is stored as text, and takes another type in place. */
  private boolean takesType(String column, Type type) {
    return !type.isText()
        && published.schema().fields().contains(new Field(column, Type.TEXT))
        && !published.hasValues(column, view.engine());
  }

  Result run() {
    Candidate candidate = evaluate();
    StagedRelease staged = candidate.release();
    if (staged == null) {
      // Only other rows can leave those of another table without their parents.
      boolean losesParents =
          candidate.update().outcomes().stream()
              .anyMatch(outcome -> outcome.failed(OrphanFinder.CHECK));
      return losesParents ? Result.OTHER_ROWS : Result.FAILS;
    }
    TableState read =
        Lists.find(staged.tables(), each -> each.name().equals(state.name())).orElseThrow();
    boolean isSame =
        read.rows() == state.rows()
            && read.quarantined() == state.quarantined()
            && read.waiting() == state.waiting()
            && (read.rows() == 0 || hasPublishedRows(staged, TableNamespace.TABLES))
            && (read.waiting() == 0 || hasPublishedRows(staged, TableNamespace.WAITING));
    return isSame ? Result.SAME_ROWS : Result.OTHER_ROWS;
  }

  private Candidate evaluate() {
    Map<String, Contract> contracts = new TreeMap<>(view.project().contracts());
    contracts.put(contract.table(), onlyReading());
    LakeView trial = view.under(contracts).at(view.session().now());
    DeliveryReader reader = new DeliveryReader(trial);
    BlockedTableCache cache = new BlockedTableCache(trial.clock());
    CollectResult found = Collector.lastFound(trial.project(), trial.lake());
    Planner planner =
        LakeSnapshotReader.planner(trial, reader, found, Set.of(contract.table()), cache);
    return new Evaluator(trial, reader, cache, planner.planRereading(contract)).evaluate();
  }

  /** A new column is optional here, because the sender may have yet to add it. */
  private Contract onlyReading() {
    List<Check> screening = Lists.filter(contract.checks(), check -> check.onFail().setsAside());
    return contract
        .with(Lists.map(screening, check -> check.unlimited(check.onFail())))
        .withColumns(
            Lists.map(
                contract.columns(),
                column -> published.schema().has(column.name()) ? column : column.asOptional()));
  }

  /** A wider type or a new column of nulls is no difference: the next delivery brings those. */
  private boolean hasPublishedRows(StagedRelease staged, TableNamespace kind) {
    TableName name = kind.of(state.name());
    TableContents stored = published(name);
    TableContents read = requireNonNull(staged.files().get(name)).contents().orElseThrow();
    Schema schema = withoutOrigin(read.schema());
    List<Field> kept = new ArrayList<>();
    for (Field field : withoutOrigin(stored.schema()).fields()) {
      Optional<Type> type = schema.find(field.name()).map(Field::type);
      if (type.filter(field.type()::widensTo).isPresent()) {
        kept.add(field);
      } else if (stored.hasValues(field.name(), view.engine())) {
        return false;
      }
    }
    Relation widened = new Dataset(stored.rows(), new Schema(kept)).as(schema);
    List<Expr> columns = Lists.map(schema.names(), Sql::column);
    return RowEquality.holds(view.engine(), widened, read.rows(), columns);
  }

  /** Leaves out the columns that say where a waiting row came from, and why it waits. */
  private static Schema withoutOrigin(Schema schema) {
    return new Schema(
        Lists.filter(schema.fields(), field -> !field.name().startsWith(Position.RESERVED_PREFIX)));
  }
}
