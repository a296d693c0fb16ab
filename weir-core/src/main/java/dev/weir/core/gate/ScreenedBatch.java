package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Tables;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.Records;
import dev.weir.core.origin.Load;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import dev.weir.core.validation.Validator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One batch on its way into its table. It sets aside the rows that break a rule with {@code
 * on_fail: quarantine} or {@code wait}, and shows each check the rows that it must judge.
 */
public final class ScreenedBatch {
  /** Each round can orphan the children of the rows that the round before set aside. */
  private static final int MAX_ROUNDS = 100;

  private final Gate gate;
  private final EngineSession session;
  private final Load load;
  private final Batch batch;
  private final Expr rank;
  private final Relation earlier;
  private final LoadStrategy strategy;
  private final LoadStrategy.Placer placer;
  private final Map<String, CheckResult> results = new LinkedHashMap<>();
  private final List<CheckResult> findings;
  private final SetAsideRows quarantined = new SetAsideRows();
  private final SetAsideRows waiting = new SetAsideRows();
  private @Nullable Placement placement;
  private @Nullable Long deleted;

  /** The rows that need not wait for their parents, because a later record has overwritten them. */
  private Materialized dropped = new Materialized(Position.NONE, 0);

  ScreenedBatch(Gate gate, Batch batch, @Nullable Dataset table, Expr rank, Precedence precedence) {
    this.gate = gate;
    this.session = gate.session();
    this.batch = batch;
    this.rank = rank;
    this.findings = new ArrayList<>(batch.findings());
    this.load = batch.hasColumnsOf(gate.contract().load()) ? gate.contract().load() : Load.APPEND;
    Schema stored = Rank.addTo(batch.data().schema()).with(Position.FIELD);
    this.earlier = table == null ? new Relation.Empty(stored) : table.as(stored);
    this.strategy = LoadStrategy.of(load);
    this.placer = strategy.placer(session, batch, earlier, rank, precedence);
  }

  public List<String> files() {
    return batch.reading().files();
  }

  public Expr rank() {
    return rank;
  }

  /** Returns the deletes, with the columns of the rows and a {@link Position}. */
  public Relation deletes() {
    return placer.deletes();
  }

  /** Tells whether only the raw copies have the version that some key should now have. */
  public boolean uncoversLostVersions() {
    return placer.uncoversLostVersions();
  }

  /** Counts the keys that the batch deletes. */
  public long deleted() {
    if (deleted == null) {
      deleted = placer.deleted(placement());
    }
    return deleted;
  }

  /** Counts the rows and the deletes that lose to another version of their key. */
  public long superseded() {
    return placement().superseded() + dropped.count() + batch.changes().deleteCount() - deleted();
  }

  /** Tells whether any record is meant as a row, and is no delete or other event. */
  public boolean hasRows() {
    return delivered() > batch.changes().deleteCount() + batch.changes().passedOver();
  }

  /** Counts the rows that the table takes. */
  public long added() {
    return delivered() - rejected() - superseded() - deleted() - batch.changes().passedOver();
  }

  /** Returns the superseded rows that were their key's version at some watermark, or may be. */
  public Relation earlierVersions() {
    Relation losers = placement().losers();
    return losers.isKnownEmpty()
        ? losers
        : losers.where(Sql.not(Position.isIn(placer.overwritten(accepted().rows()))));
  }

  public Optional<MessageRecords> messages() {
    return Optional.ofNullable(batch.messages());
  }

  void run(Tables others) {
    List<Check> checks = gate.contract().checks();
    if (checks.stream().anyMatch(check -> check.onFail().setsAside())) {
      judge(Lists.filter(checks, check -> check.type().judges() == CheckType.Judges.ROWS), others);
      // Uniqueness comes last, because a key is no duplicate once its other copy has gone for
      // another reason.
      screenRelated(
          checks.stream()
              .filter(
                  check ->
                      check.onFail().setsAside() && check.type().judges() != CheckType.Judges.ROWS)
              .sorted(
                  Comparator.comparing((Check check) -> check.type() == KeyChecks.UNIQUE)
                      .thenComparing(Check::onFail))
              .toList(),
          others);
    }
    if (waiting.count() > 0) {
      dropOverwritten();
    }
    // An operator who may accept the other failures must see this one too.
    if (all().noneMatch(ScreenedBatch::leavesRowsUnknown)) {
      placer.loss(this).ifPresent(findings::add);
    }
  }

  /** Quarantines further rows, which come with their {@link RecordErrors}. */
  void setAside(Materialized errors) {
    quarantined.add(errors);
    waiting.removeAll(quarantined.holds(), session);
    if (dropped.count() > 0) {
      dropped = session.materialize(dropped.rows().where(Sql.not(quarantined.holds())));
    }
    placement = null;
  }

  private void dropOverwritten() {
    Relation overwritten = placer.overwritten(unquarantined().rows());
    if (!overwritten.isKnownEmpty()) {
      dropped = session.materialize(waiting.errors().where(Position.isIn(overwritten)));
      waiting.removeAll(Position.isIn(dropped.rows()), session);
    }
  }

  private void screenRelated(List<Check> related, Tables others) {
    // Where rows have versions, setting one aside brings back another, which may break the rule.
    List<Check> recursive =
        Lists.filter(
            related,
            check ->
                readsOwnTable(check)
                    || (strategy.displacesRows() && check.type() != KeyChecks.REFERENCES));
    long before = rejected();
    related.forEach(check -> judge(List.of(check), others));
    for (int round = 0; rejected() > before && !recursive.isEmpty(); round++) {
      if (round == MAX_ROUNDS) {
        throw WeirException.badData(
            "setting rows aside kept orphaning others, over more than "
                + MAX_ROUNDS
                + " levels of a reference from the table to itself.");
      }
      before = rejected();
      recursive.forEach(check -> judge(List.of(check), others));
    }
  }

  private boolean readsOwnTable(Check check) {
    return check.refs(Ref.Other.class).stream()
        .anyMatch(ref -> ref.table().equals(gate.contract().table()));
  }

  /** Judges checks that see the same rows, and sets aside those that fail. */
  private void judge(List<Check> checks, Tables others) {
    if (checks.isEmpty()) {
      return;
    }
    CheckScope scope = scope(checks.get(0), others);
    List<Validator.Judged> failed = new ArrayList<>();
    for (Validator.Judged judged : gate.judge(checks, scope)) {
      Check check = judged.check();
      CheckResult result =
          results.merge(
              check.name(), judged.result(), (first, later) -> combine(check, first, later));
      if (judged.rule() != null
          && check.onFail().setsAside()
          && judged.result().status() != Status.PASSED
          && !result.status().couldNotRun()) {
        failed.add(judged);
      }
    }
    if (!failed.isEmpty()) {
      placement = null;
      if (failed.get(0).check().onFail() == OnFail.WAIT) {
        waiting.add(failed, scope, session);
      } else {
        quarantined.add(failed, scope, session);
        waiting.removeAll(quarantined.holds(), session);
      }
    }
  }

  /**
   * Returns what a check sees. Rules for rows and measures judge the delivery, and the others judge
   * the table that it would leave.
   */
  CheckScope scope(Check check, Tables others) {
    CheckType.Judges judges = check.type().judges();
    boolean isReference = check.type() == KeyChecks.REFERENCES;
    if (isReference && (check.onFail() == OnFail.WAIT || readsOwnTable(check))) {
      return scope(
          accepted().rows(), readsOwnTable(check) ? placement().isDisplaced() : Sql.FALSE, others);
    }
    // The parent of a superseded change may since have been deleted, and rightly.
    if (isReference && check.onFail() == OnFail.BLOCK && batch.changes().isLog()) {
      return scope(placement().added(), Sql.FALSE, others);
    }
    // A superseded version needs its parent too, because an aligned product may read it.
    if (isReference
        || judges == CheckType.Judges.ROWS
        || judges == CheckType.Judges.MEASURE
        || (judges == CheckType.Judges.RELATED_ROWS && !strategy.displacesRows())) {
      return scope(unquarantined().rows(), Sql.literal(strategy.isSnapshot()), others);
    }
    return scope(placement().added(), placement().isDisplaced(), others);
  }

  private CheckScope scope(Relation rows, Expr isDisplaced, Tables others) {
    boolean keepsNone = earlier.isKnownEmpty() || isDisplaced.equals(Sql.TRUE);
    Schema schema = batch.data().schema();
    Relation kept =
        keepsNone
            ? new Relation.Empty(schema)
            : earlier.where(Sql.not(isDisplaced)).columns(schema.names());
    return batch.scope(gate.contract().table(), kept, others).with(rows);
  }

  /** Adds the failures of a further round to those of the rounds before. */
  private CheckResult combine(Check check, CheckResult first, CheckResult later) {
    RowCounts sooner = first.rows();
    RowCounts more = later.rows();
    if (sooner == null || more == null || more.failed() == 0) {
      return more == null ? later : first;
    }
    RowCounts all =
        new RowCounts(sooner.total(), sooner.skipped(), sooner.failed() + more.failed());
    boolean allowed = !first.status().blocks() && check.tolerance().allows(all, check.onFail());
    String finding =
        all.failures()
            + (readsOwnTable(check)
                ? ", counting those whose parent was set aside"
                : ", counting those that failed once others were set aside")
            + (allowed ? "" : ", beyond " + check.tolerance().describe(check.onFail()));
    return new CheckResult(
            first.name(),
            first.check(),
            first.columns(),
            first.rule(),
            first.description(),
            allowed ? check.onFail().tolerated() : Status.FAILED,
            finding,
            all,
            null,
            first.samples().isEmpty() ? later.samples() : first.samples(),
            first.groups())
        .under(first.version())
        .noting(first.waiver())
        .repeating(first)
        .repeating(later);
  }

  public List<String> shiftedColumns() {
    return batch.shiftedColumns();
  }

  Batch batch() {
    return batch;
  }

  List<CheckResult> findings() {
    return findings;
  }

  Map<String, CheckResult> results() {
    return results;
  }

  public boolean isBlocked() {
    return all().anyMatch(result -> result.status().blocks());
  }

  private Stream<CheckResult> all() {
    return Stream.concat(findings.stream(), results.values().stream());
  }

  private static boolean leavesRowsUnknown(CheckResult result) {
    return result.status().blocks()
        && (result.stopped() || (result.version() == null && !result.isOfTest(FailedRows.RECORDS)));
  }

  /** Changes the results so far. Rows are set aside whether or not they are too many. */
  public void overrule(UnaryOperator<CheckResult> change) {
    findings.replaceAll(change);
    results.replaceAll((name, result) -> change.apply(result));
  }

  /**
   * Returns the rows to load: all that were not set aside, even if a newer version supersedes them.
   */
  public Dataset accepted() {
    Expr isAside = Sql.or(quarantined.holds(), waiting.holds(), Position.isIn(dropped.rows()));
    return batch.data().with(batch.data().rows().where(Sql.not(isAside)));
  }

  /** Returns the accepted rows and those that wait. */
  public Dataset unquarantined() {
    return batch.data().with(batch.data().rows().where(Sql.not(quarantined.holds())));
  }

  public Placement placement() {
    if (placement == null) {
      placement = placer.place(accepted().rows(), this::keysSetAside);
    }
    return placement;
  }

  /**
   * Returns the key of each record that is set aside and could be split; null where it did not
   * convert.
   */
  Relation keysSetAside() {
    Expr isAside = Sql.or(quarantined.holds(), waiting.holds());
    return Sql.union(
        batch.rejects().isKnownEmpty() ? batch.rejects() : batch.rejects().columns(load.key()),
        isAside.equals(Sql.FALSE)
            ? Position.NONE
            : batch.data().rows().where(isAside).columns(load.key()));
  }

  public long delivered() {
    return batch.delivered();
  }

  /** Returns the number of records that are not loaded, those that wait included. */
  public long rejected() {
    return batch.invalid() + quarantined.count() + waiting.count();
  }

  public long waiting() {
    return waiting.count();
  }

  /** Returns the {@link Position} and {@link RecordErrors} of the rows that rules quarantined. */
  public Relation failures() {
    return quarantined.errors();
  }

  /** Returns the {@link Position} and {@link RecordErrors} of the rows that wait. */
  public Relation waits() {
    return waiting.errors();
  }

  /**
   * Returns the positions of those of the batch's rows that lose to a version that the table has.
   */
  public Relation outranked() {
    return placer.outranked(batch.data().rows());
  }

  /** Returns the rows that wait: their columns, and all that {@link #quarantine} has. */
  public Relation waitingRows() {
    return new Relation.LeftJoin(
        withRaw(waiting.errors()), batch.data().rows(), List.of(Position.COLUMN));
  }

  /**
   * Returns every record that is neither loaded nor waits: {@link Position#COLUMN}, {@link
   * Records#RAW} and {@link RecordErrors#COLUMN}.
   */
  public Relation quarantine() {
    Expr structural =
        RecordErrors.list(
            List.of(new RecordErrors.Cause(Sql.TRUE, null, Sql.NULL, Sql.column(Records.REASON))));
    Relation malformed =
        batch
            .records()
            .malformed()
            .select(
                Position.ITEM,
                Sql.column(Records.RAW).as(Records.RAW),
                structural.as(RecordErrors.COLUMN));
    Relation rejects =
        batch.rejects().isKnownEmpty()
            ? RecordErrors.NONE
            : batch.rejects().columns(List.of(Position.COLUMN, RecordErrors.COLUMN));
    Relation failed = Sql.union(rejects, quarantined.errors());
    return failed.isKnownEmpty() ? malformed : Sql.union(malformed, withRaw(failed));
  }

  private Relation withRaw(Relation failed) {
    Relation raw = batch.records().rawText().of(failed.columns(List.of(Position.COLUMN)));
    return new Relation.LeftJoin(failed, raw, List.of(Position.COLUMN))
        .columns(List.of(Position.COLUMN, Records.RAW, RecordErrors.COLUMN));
  }
}
