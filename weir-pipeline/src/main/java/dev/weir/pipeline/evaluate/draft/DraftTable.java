package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.TableName;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.Placement;
import dev.weir.core.gate.Precedence;
import dev.weir.core.gate.Rank;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.origin.EntitySideTable;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.Outcome;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.Watermark;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.pipeline.plan.DeliveryOrder;
import dev.weir.pipeline.read.LakeSnapshotReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.TableSpellings;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds the unpublished changes to one table, and to its quarantine, history and violations. */
public final class DraftTable {
  private final LakeView view;
  private final Contract contract;
  private final LoadStrategy strategy;
  private final EngineSession session;
  private final long release;
  private final TableState before;
  private final Map<TableName, StagedTable> staged = new LinkedHashMap<>();
  private final StagedTable rows;
  private final Quarantine quarantine;
  private final VersionHistory versions;
  private final DeletedKeys deleted;
  private final ViolationTables violations;
  private final DraftLoads loads;
  private final Supplier<DeliveryOrder> order;
  private final TableSpellings spellings;

  /** The columns that were hidden in the batches that it has taken. */
  private final Map<String, HidingReason> hidden = new TreeMap<>();

  private final Set<String> shifted = new TreeSet<>();

  private @Nullable String definition;
  private @Nullable Watermark cutoff;

  private @Nullable Dataset repeatedWaits;
  private long rank;
  private boolean isChanged;
  private boolean isRestarted;
  private boolean losesKeys;
  private boolean updatesRows;

  public DraftTable(LakeView view, Contract contract) {
    this(view, contract, () -> LakeSnapshotReader.order(view.lake(), contract));
  }

  public DraftTable(LakeView view, Contract contract, Supplier<DeliveryOrder> order) {
    this.order = order;
    String table = contract.table();
    this.view = view;
    this.contract = contract;
    this.strategy = LoadStrategy.of(contract);
    this.session = view.session();
    this.release = view.lake().history().latestRelease() + 1;
    this.before = view.states().getOrDefault(table, TableState.empty(table, release, false));
    this.rows = stage(TableName.of(table));
    this.quarantine =
        new Quarantine(
            session,
            stage(TableNamespace.QUARANTINE.of(table)),
            stage(TableNamespace.WAITING.of(table)),
            contract.origin().deliversMessages());
    this.versions =
        new VersionHistory(view, contract, before, stage(TableNamespace.HISTORY.of(table)));
    this.deleted =
        new DeletedKeys(session, contract.load(), stage(TableNamespace.DELETED.of(table)));
    this.violations = new ViolationTables(session, contract, before.rules(), release, this::stage);
    this.loads = new DraftLoads(view.lake().loads(), table, release - 1);

    this.rank = before.rank();
    this.spellings = new TableSpellings(view.lake().spellings(), contract);
  }

  private StagedTable stage(TableName name) {
    return staged.computeIfAbsent(name, unused -> view.lake().iceberg().stage(name, release - 1));
  }

  public Contract contract() {
    return contract;
  }

  public Quarantine quarantine() {
    return quarantine;
  }

  public ViolationTables violations() {
    return violations;
  }

  /** Returns the tables that have its columns: its own, and those of waiting and earlier rows. */
  public List<StagedTable> tablesOfRows() {
    String table = contract.table();
    return List.of(
        rows, stage(TableNamespace.WAITING.of(table)), stage(TableNamespace.HISTORY.of(table)));
  }

  public TableSpellings spellings() {
    return spellings;
  }

  public DraftLoads loads() {
    return loads;
  }

  public Schema schema() {
    return rows.contents().map(TableContents::schema).orElse(Schema.NONE);
  }

  /** Tells whether it has had no record yet. A header alone does not tell the columns' types. */
  public boolean isBlank() {
    return rows.rows()
                + quarantine.waiting()
                + versions.history().map(TableContents::count).orElse(0L)
            == 0
        && (isRestarted
            || !rows.exists()
            || loads.loaded().stream().allMatch(load -> load.loaded() == 0));
  }

  public Optional<Dataset> current() {
    return rows.contents()
        .map(contents -> new Dataset(contents.rows(), contents.schema(), hidden()));
  }

  private Map<String, HidingReason> hidden() {
    Map<String, HidingReason> all = contract.hiddenAmong(schema().names());
    all.putAll(hidden);
    return all;
  }

  /** Returns its rows with their ranks and positions, for the gate. */
  public Optional<Dataset> ranked() {
    return rows.contents().map(TableContents::ranked);
  }

  public TableTimeline timeline() {
    TableContents present = rows.contents().orElseThrow();
    return new TableTimeline(
        contract.load(), present, versions.history(), loads.timeline(), this::precedence);
  }

  public Precedence precedence() {
    return TableTimeline.precedence(contract, this::deliveriesByRank, order).remembering(deletes());
  }

  /** Returns the deletes that it remembers; see {@link Precedence#deletes}. */
  public Relation deletes() {
    return deleted.all();
  }

  /** Tells whether its deletes were made under another key or watermark than its contract has. */
  public boolean hasOutdatedDeletes() {
    return deleted.isOfOtherColumns();
  }

  /** Returns by rank the deliveries that it holds or has replaced. */
  public Map<Long, Long> deliveriesByRank() {
    return TableTimeline.byRank(
        isRestarted ? Lists.filter(loads.changes(), LoadRecord::isLoaded) : loads.timeline());
  }

  /**
   * Tells whether rows of these replaced deliveries are left, which no later version has displaced,
   * or deletes which the latest delivery does not repeat.
   */
  public boolean holdsRowsOf(List<Delivery> replaced) {
    List<Expr> ranks =
        replaced.stream()
            .filter(delivery -> strategy.comparesVersions() && isLoaded(delivery))
            .map(delivery -> Sql.literal(loads.of(delivery.id()).rank()))
            .toList();
    if (ranks.isEmpty()) {
      return false;
    }
    Relation left = ranked().orElseThrow().rows().where(Sql.in(Rank.VALUE, ranks));
    return session.engine().count(left) > 0 || deleted.hasAnyOf(ranks, rank);
  }

  /** A table that has started anew does not load again the deliveries that others replace. */
  private boolean isLoaded(Delivery replaced) {
    return !isRestarted || replaced.release() == null;
  }

  /**
   * Returns a condition that is true of the superseded waiting rows that no aligned product will
   * read.
   */
  public Expr isObsoleteWhileWaiting() {
    return versions.isObsoleteWhileWaiting(this::timeline);
  }

  /**
   * Adds rows that have stopped waiting to the history of the earlier snapshots that they came
   * with.
   */
  public void addToEarlierSnapshots(Dataset late) {
    Schema schema = late.schema();
    long count = session.engine().count(late.rows());
    versions.supersede(Rank.of(late.rows(), schema, Rank.VALUE), count, Rank.NEXT, schema);
  }

  public long rank() {
    return rank;
  }

  /** Tells whether a delivery or a build was added, or rows stopped waiting. */
  public boolean isChanged() {
    return isChanged;
  }

  /** Tells whether a value that the table had in these columns may be gone. */
  public boolean mayLose(List<String> columns) {
    return losesKeys || (updatesRows && !contract.load().key().containsAll(columns));
  }

  public void restart(Schema schema) {
    rows.replace(schema);
    quarantine.restart(schema);
    versions.restart(schema);
    deleted.restart();
    rank = 0;
    isRestarted = true;
    losesKeys = true;
  }

  /**
   * Removes the rows of the deliveries that the next one replaces, and returns the rank for that
   * one.
   */
  public long withdraw(List<Delivery> replaced) {
    long next = rank + 1;
    boolean repeats = !replaced.isEmpty() || strategy.isSnapshot();
    repeatedWaits = repeats && quarantine.waiting() > 0 ? quarantine.waitingRows() : null;
    for (Delivery delivery : replaced) {
      LoadRecord old = loads.of(delivery.id());
      if (!strategy.displacesRows() && isLoaded(delivery)) {
        Expr isOld = Rank.VALUE.eq(Sql.literal(old.rank()));
        Dataset earlier = ranked().orElseThrow();
        long gone = rows.delete(isOld, session);
        versions.withdraw(earlier.with(earlier.rows().where(isOld)), gone, next, schema());
        losesKeys |= gone > 0;
      }
      quarantine.remove(delivery.id());
      loads.put(old.withdrawn(DeliveryState.REPLACED));
    }
    return next;
  }

  /** Writes a delivery's records. Each write verifies its count, so that no record can be lost. */
  public void add(
      Delivery delivery, long ownRank, @Nullable Watermark stated, ScreenedBatch screened) {
    rank = ownRank;
    LoadRecord replayed =
        delivery.state() == DeliveryState.PUBLISHED ? loads.of(delivery.id()) : null;
    String since =
        replayed != null && replayed.waiting() > 0
            ? replayed.since()
            : RecordedClock.waitStart(view.clock(), delivery.id());
    write(delivery.id(), screened.rank(), stated, screened, since);
    if (repeatedWaits != null) {
      since = quarantine.waitingSince().getOrDefault(delivery.id(), since);
    }
    Instant loadedAt =
        replayed != null
            ? replayed.loadedAt()
            : loads.nextLoadTime(RecordedClock.forLoading(view.clock(), delivery.id()));
    // An aligned product reads a late or corrected delivery from its own watermark on. Snapshots
    // are never loaded late.
    Watermark from = stated != null && !strategy.isSnapshot() ? stated : versions.watermark();
    loads.put(
        new LoadRecord(
            delivery.id(),
            contract.table(),
            DeliveryState.PUBLISHED,
            release,
            ownRank,
            from,
            screened.delivered() - screened.rejected(),
            screened.rejected(),
            screened.waiting(),
            screened.superseded(),
            screened.deleted(),
            since,
            loadedAt));
  }

  public void build(ScreenedBatch screened, String newDefinition, @Nullable Watermark asOf) {
    restart(screened.accepted().schema());
    definition = newDefinition;
    cutoff = asOf;
    write(null, Sql.literal(0), asOf, screened, Outcome.timestamp(view.clock()));
  }

  public void attach(EntitySideTable name, Dataset attached) {
    StagedTable table = stage(TableNamespace.ENTITIES.of(name.of(contract.table())));
    if (name == EntitySideTable.CHANGES) {
      table.evolve(attached.schema());
    } else {
      table.replace(attached.schema());
    }
    table.add(attached, session.engine().count(attached.rows()), session);
  }

  private void write(
      @Nullable Long delivery,
      Expr rankOfRow,
      @Nullable Watermark stated,
      ScreenedBatch screened,
      String since) {
    session.progress().step("Writing " + contract.table());
    place(screened, rankOfRow, stated);
    WaitStart start = new WaitStart(since, repeatedWaits, contract.load().key());
    quarantine.add(delivery, rankOfRow, screened, start);
    hidden.putAll(screened.accepted().hidden());
    shifted.addAll(screened.shiftedColumns());
  }

  /** Takes the accepted rows into the table, in place of those that they displace. */
  public void place(ScreenedBatch screened, Expr rankOfRow, @Nullable Watermark stated) {
    isChanged = true;
    Schema schema = screened.accepted().schema();
    Placement placement = screened.placement();
    rows.reshape(schema);
    // Waiting rows are older than a column that the contract has gained.
    rows.partitionBy(
        Lists.filter(
            contract.load().partitions(),
            partition -> schema.find(partition.column()).isPresent()));
    if (stated == null && versions.watermark() == null && rows.rows() > 0) {
      versions.begin(current().orElseThrow());
    }
    // A snapshot is as new as its newest row, whether or not that row's parent has come.
    versions.advance(
        stated, strategy.isSnapshot() ? screened.unquarantined() : screened.accepted());
    boolean deletes = !screened.deletes().isKnownEmpty();
    if (deletes) {
      versions.advance(stated, screened.accepted().with(screened.deletes()));
    }
    if (!(placement.displaced() instanceof Relation.Empty)) {
      Dataset earlier = ranked().orElseThrow();
      long displaced = rows.delete(placement.displaced(), placement.isDisplaced(), session);
      Dataset gone = earlier.with(earlier.rows().where(placement.isDisplaced()));
      versions.supersede(gone, displaced, Sql.literal(rank), schema);
      updatesRows |= displaced > 0;
      losesKeys |= displaced > 0 && (strategy.isSnapshot() || deletes);
    }
    versions.addLosers(screened, rankOfRow);
    deleted.add(screened, rankOfRow);
    rows.add(Rank.of(placement.added(), schema, rankOfRow), screened.added(), session);
  }

  /**
   * Takes records out of quarantine that have been judged again, and puts back those that failed.
   *
   * @param taken as {@link Quarantine#find} gave them
   * @param lost how many more of them count as superseded than the batch says
   */
  public void requarantine(long delivery, Relation taken, ScreenedBatch screened, long lost) {
    isChanged = true;
    LoadRecord load = loads.of(delivery);
    String since =
        load.waiting() > 0 ? load.since() : RecordedClock.waitStart(view.clock(), delivery);
    long waited = quarantine.take(delivery, taken);
    quarantine.add(delivery, screened.rank(), screened, new WaitStart(since, null, List.of()));
    loads.put(
        load.readmitting(
                screened.delivered() - screened.rejected(),
                screened.superseded() + lost,
                screened.deleted(),
                screened.waiting() - waited)
            .waitingSince(screened.waiting() > 0 ? since : load.since()));
  }

  /** Enters a readmission among the loads, where a rollback and a replay find its place in time. */
  public void addReadmission(long delivery) {
    String now = Outcome.timestamp(view.clock());
    Instant loadedAt = loads.nextLoadTime(view.clock());
    loads.put(
        new LoadRecord(
            delivery,
            contract.table(),
            DeliveryState.APPLIED,
            release,
            rank,
            null,
            0,
            0,
            0,
            0,
            0,
            now,
            loadedAt));
  }

  /** Writes what had to wait until the run's last verdict, given each product's new state. */
  public void finish(Function<String, Optional<TableState>> products) {
    rows.recordBoundsExcept(hidden().keySet());
    violations.write();
    versions.prune(this::timeline, state(), products);
    if (contract.isProduct()) {
      // A query may give other rows, or another order of them, each time that it runs.
      staged.values().forEach(table -> table.takeDigests(session.engine()));
    }
  }

  /**
   * Adds the lineage of the columns that may hold another column's values. Any column of the table
   * may be their source.
   */
  public void addLineageOfShifted(Map<ColumnName, Set<ColumnName>> lineage) {
    String table = contract.table();
    shifted.forEach(
        name -> lineage.put(new ColumnName(table, name), Set.of(ColumnName.anyOf(table))));
  }

  public Map<TableName, StagedTable> staged() {
    return staged;
  }

  public TableState state() {
    return new TableState(
        contract.table(),
        isChanged ? release : before.release(),
        rows.rows(),
        quarantine.count(),
        quarantine.waiting(),
        definition,
        List.copyOf(hidden().keySet()),
        rank,
        versions.watermark(),
        versions.horizon(),
        cutoff,
        violations.rulings());
  }

  /** Returns the tables as these drafts would leave them, and the others as they are. */
  public static Tables over(Tables published, Map<String, DraftTable> drafts) {
    return Tables.lazy(
        published.names(),
        name ->
            Optional.ofNullable(drafts.get(name))
                .flatMap(DraftTable::current)
                .or(() -> published.find(name)));
  }
}
