package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.builtin.SequenceChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.Rank;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.origin.Load;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import dev.weir.core.validation.Validator;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.pipeline.evaluate.checks.AcceptanceJudge;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.Quarantine;
import dev.weir.pipeline.evaluate.draft.ViolationCollector;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Judges a table's waiting rows again. A row is loaded if its parents have come, and superseded if
 * a newer version has. It is quarantined if it now breaks a rule or was given up. Otherwise it goes
 * on waiting.
 */
final class WaitingRowLoader {

  private final LakeView view;
  private final DraftTable draft;
  private final Quarantine quarantine;
  private final Engine engine;
  private long loaded;
  private long superseded;
  private long refused;
  private boolean isUnreviewed;

  /** What becomes of a row that stops waiting. A superseded one counts as loaded too. */
  private enum Fate {
    LOADED,
    SUPERSEDED,
    REFUSED
  }

  WaitingRowLoader(LakeView view, DraftTable draft) {
    this.view = view;
    this.draft = draft;
    this.quarantine = draft.quarantine();
    this.engine = view.engine();
  }

  /** Says in a sentence what has become of waiting rows so far. It is empty if none has moved. */
  String sentence() {
    List<String> parts = new ArrayList<>();
    if (loaded > 0) {
      parts.add(
          Plural.number(loaded)
              + " loaded"
              + (superseded == 0 ? "" : " (" + Plural.number(superseded) + " superseded)"));
    }
    if (refused > 0) {
      parts.add(Plural.number(refused) + " quarantined for good");
    }
    String rest = ", " + Plural.number(quarantine.waiting()) + " still waiting.";
    return parts.isEmpty() ? "" : "Of its waiting records: " + String.join(", ", parts) + rest;
  }

  /** Judges the waiting rows until none moves, since rows that it loads may supersede others. */
  void load(Supplier<Tables> tables) {
    while (judgeOnce(tables.get())) {
      isUnreviewed = true;
    }
  }

  /** Notes that the verdict on a delivery has seen the rows that were loaded so far. */
  void markReviewed() {
    isUnreviewed = false;
  }

  /** Runs the checks of the whole table, if rows have joined it that no verdict has seen. */
  Verdict review(Supplier<Tables> tables, OrphanFinder orphans, AcceptanceJudge acceptances) {
    if (!isUnreviewed) {
      return Verdict.of(List.of());
    }
    Contract contract = draft.contract();
    List<Check> whole = Lists.filter(contract.checks(), check -> check.judgesWholeTable(engine));
    ViolationCollector seen = new ViolationCollector(view.session(), check -> true);
    Dataset table = draft.current().orElseThrow();
    Dataset none = table.with(new Relation.Empty(table.schema().with(Position.FIELD)));
    CheckScope scope =
        new CheckScope(contract.table(), none, 0, table.rows(), tables.get(), List.of(), Set.of());
    List<Validator.Judged> judged = new Gate(view.session(), contract, seen).judge(whole, scope);
    Verdict verdict =
        acceptances.ofTable(
            contract.table(),
            draft.loads(),
            null,
            Verdict.of(Lists.map(judged, Validator.Judged::result)),
            (check, listener) -> {
              var unused =
                  new Gate(view.session(), contract, listener).judge(List.of(check), scope);
            });
    return OrphanFinder.addTo(
        verdict.blocked() ? verdict : draft.violations().keep(verdict, seen),
        orphans.leftBy(draft));
  }

  /** Tells whether any row has stopped waiting. */
  private boolean judgeOnce(Tables tables) {
    if (quarantine.waiting() == 0) {
      return false;
    }
    Schema table = withGainedColumns(draft.schema());
    Schema columns = Rank.addTo(quarantine.waitingSchema(table)).with(Position.FIELD);
    Relation all = view.session().materialize(quarantine.waitingRows().as(columns)).rows();
    Expr isAbandoned =
        Sql.in(Quarantine.DELIVERY, Lists.map(view.lake().loads().abandoned(), Sql::literal));
    // A snapshot is the whole table, so the waiting rows of an earlier one are out of date.
    Expr isOutdated =
        LoadStrategy.of(draft.contract()).isSnapshot()
            ? Sql.and(Sql.not(isAbandoned), Sql.literal(draft.rank()).gt(Rank.VALUE))
            : Sql.FALSE;
    Relation open = all.where(Sql.not(Sql.or(isAbandoned, isOutdated)));
    Contract rules = rules(draft.contract(), table, quarantine.waitingRows().schema());
    ScreenedBatch screened = screen(open, table, rules, tables);
    Relation waits = withErrors(open, screened.waits(), columns);
    // An aligned product may yet read an earlier snapshot, so that snapshot's rows go on waiting.
    Expr isWanted =
        isOutdated.equals(Sql.FALSE)
            ? Sql.FALSE
            : Sql.and(isOutdated, Sql.not(draft.isObsoleteWhileWaiting()));
    Expr waitsOn = Sql.FALSE;
    if (!isWanted.equals(Sql.FALSE)) {
      ScreenedBatch earlier = screen(all.where(isWanted), table, references(rules), tables);
      draft.addToEarlierSnapshots(earlier.accepted());
      waitsOn = Position.isIn(earlier.waits());
    }
    // A version that has lost goes on waiting while an aligned product may yet read it.
    Expr isOutranked =
        screened.outranked() instanceof Relation.Empty
            ? Sql.FALSE
            : Sql.and(Position.isIn(screened.outranked()), draft.isObsoleteWhileWaiting());
    Relation outdated =
        Sql.union(
            List.of(all.where(Sql.and(isOutdated, Sql.not(waitsOn))), waits.where(isOutranked)));
    Relation failing =
        Sql.union(List.of(all.where(isAbandoned), withErrors(open, screened.failures(), columns)));
    long moved = count(screened, outdated, failing);
    if (moved > 0) {
      boolean isStated = draft.contract().load().watermark() == null || hasStatedWatermark();
      draft.place(screened, Rank.VALUE, isStated ? draft.state().watermark() : null);
      quarantine.refuse(failing, engine.count(failing));
      quarantine.keepWaiting(
          table,
          Sql.union(List.of(waits.where(Sql.not(isOutranked)), all.where(waitsOn))),
          quarantine.waiting() - moved);
      // The oldest of a delivery's rows may have gone.
      for (var since : quarantine.waitingSince().entrySet()) {
        LoadRecord load = draft.loads().of(since.getKey());
        if (!load.since().equals(since.getValue())) {
          draft.loads().put(load.waitingSince(since.getValue()));
        }
      }
    }
    return moved > 0;
  }

  private ScreenedBatch screen(Relation rows, Schema table, Contract rules, Tables tables) {
    Gate gate = new Gate(view.session(), rules);
    Dataset data = new Dataset(rows, table, draft.contract().hiddenAmong(table.names()));
    Batch batch = Batch.of(data, engine.count(rows));
    ScreenedBatch screened =
        gate.screen(batch, draft.ranked().orElseThrow(), Rank.VALUE, draft.precedence(), tables);
    if (screened.isBlocked()) {
      Verdict verdict = gate.conclude(screened, tables, check -> false);
      CheckResult worst = verdict.failuresFirst().get(0);
      throw new WeirException(
          verdict.exitCode(),
          "its waiting records could not be judged by " + worst.name() + ": " + worst.finding(),
          null);
    }
    return screened;
  }

  /** Rows of earlier snapshots never join today's, so they need only their parents. */
  private static Contract references(Contract rules) {
    return rules
        .with(Lists.filter(rules.checks(), check -> check.type() == KeyChecks.REFERENCES))
        .with(Load.APPEND);
  }

  /** The contract's key, watermark and SQL may name columns that no delivery has brought yet. */
  private Schema withGainedColumns(Schema table) {
    Schema all = table;
    for (ColumnSpec column : draft.contract().columns()) {
      if (column.type() != null && table.find(column.name()).isEmpty()) {
        all = all.with(new Field(column.name(), column.type()));
      }
    }
    return all;
  }

  /**
   * Tells whether the table's watermark comes from manifests, in which case rows do not move it.
   */
  private boolean hasStatedWatermark() {
    return view.lake().deliveries().recent(draft.contract().table(), 1).stream()
        .anyMatch(delivery -> view.statedWatermark(delivery) != null);
  }

  /**
   * Enters the moves in the counts of their deliveries, and returns the number of rows that move.
   */
  private long count(ScreenedBatch screened, Relation outdated, Relation failing) {
    long before = loaded + refused;
    enter(screened.placement().added(), Fate.LOADED);
    enter(screened.placement().losers(), Fate.SUPERSEDED);
    enter(outdated, Fate.SUPERSEDED);
    enter(failing, Fate.REFUSED);
    return loaded + refused - before;
  }

  private void enter(Relation rows, Fate fate) {
    if (rows instanceof Relation.Empty) {
      return;
    }
    for (Row row :
        engine.rows(
            rows.select(Quarantine.DELIVERY.as("delivery"), Sql.COUNT_ROWS.as("n"))
                .groupBy(List.of(Quarantine.DELIVERY)))) {
      long n = row.count("n");
      long asRefused = fate == Fate.REFUSED ? n : 0;
      long asSuperseded = fate == Fate.SUPERSEDED ? n : 0;
      LoadRecord load = draft.loads().of(row.count("delivery"));
      draft.loads().put(load.admitting(n - asRefused, asSuperseded, asRefused));
      loaded += n - asRefused;
      superseded += asSuperseded;
      refused += asRefused;
    }
  }

  /** Returns the rows that have errors, with these errors in place of their earlier ones. */
  private static Relation withErrors(Relation rows, Relation errors, Schema columns) {
    List<String> others = Lists.filter(columns.names(), name -> !name.equals(RecordErrors.COLUMN));
    return new Relation.LeftJoin(errors, rows.columns(others), List.of(Position.COLUMN))
        .columns(columns.names());
  }

  /**
   * Returns the contract by which waiting rows are judged. They have passed their own checks
   * already. A check against the table quarantines them and never blocks, because no corrected file
   * could clear that block.
   */
  private static Contract rules(Contract contract, Schema table, Schema waiting) {
    Predicate<String> isGained =
        name -> contract.column(name).isPresent() && waiting.find(name).isEmpty();
    List<Check> checks =
        contract.checks().stream()
            .filter(check -> check.type().judges() == CheckType.Judges.RELATED_ROWS)
            .filter(check -> check.onFail() != OnFail.WARN)
            // The rows that still wait would look like gaps.
            .filter(check -> check.type() != SequenceChecks.NO_GAPS)
            // A column that the contract has just gained is null in all of them.
            .filter(check -> check.columns().stream().noneMatch(isGained))
            .map(
                check ->
                    check.unlimited(
                        check.onFail() == OnFail.WAIT ? OnFail.WAIT : OnFail.QUARANTINE))
            .toList();
    return contract.with(checks).with(LoadStrategy.of(contract).forWaitingRows(table));
  }
}
