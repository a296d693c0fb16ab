package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.builtin.SequenceChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.origin.Load;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.validation.Validator;
import dev.weir.pipeline.evaluate.checks.AcceptanceJudge;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.ViolationCollector;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Lets rows that were set aside join a table at their delivery's rank, after later deliveries may
 * have been loaded. Waiting rows and readmitted ones both come this way.
 */
final class LateRowLoader {
  private final LakeView view;
  private final DraftTable draft;
  private final List<CheckResult> warnings = new ArrayList<>();
  private boolean isUnreviewed;

  LateRowLoader(LakeView view, DraftTable draft) {
    this.view = view;
    this.draft = draft;
  }

  /**
   * Returns the contract by which late rows are judged. A check quarantines them and never blocks,
   * because no corrected file could clear that block.
   */
  static Contract rules(Contract contract, Schema table, Predicate<Check> applies) {
    List<Check> checks =
        contract.checks().stream()
            .filter(check -> check.onFail() != OnFail.WARN)
            // The rows that are still set aside would look like gaps.
            .filter(check -> check.type() != SequenceChecks.NO_GAPS)
            .filter(applies)
            .map(
                check ->
                    check.unlimited(
                        check.onFail() == OnFail.WAIT ? OnFail.WAIT : OnFail.QUARANTINE))
            .toList();
    return contract.with(checks).with(LoadStrategy.of(contract).forWaitingRows(table));
  }

  /**
   * Rows of earlier snapshots never join today's, so of other rows they need only their parents.
   */
  static Contract ofEarlierSnapshot(Contract rules) {
    Predicate<Check> applies =
        check ->
            check.type() == KeyChecks.REFERENCES || check.type().judges() == CheckType.Judges.ROWS;
    return rules.with(Lists.filter(rules.checks(), applies)).with(Load.APPEND);
  }

  /** Tests whether a rank is that of a snapshot which is no longer the table. */
  Expr isOutdated(Expr rank) {
    return LoadStrategy.of(draft.contract()).isSnapshot()
        ? Sql.literal(draft.rank()).gt(rank)
        : Sql.FALSE;
  }

  /** Screens rows against the {@code earlier} ones. It throws if a check cannot run. */
  ScreenedBatch screen(
      Gate gate, Batch batch, Dataset earlier, Expr rank, Tables tables, String subject) {
    ScreenedBatch screened = gate.screen(batch, earlier, rank, draft.precedence(), tables);
    if (screened.isBlocked()) {
      Verdict verdict = gate.conclude(screened, tables, check -> false);
      CheckResult worst = verdict.failuresFirst().get(0);
      throw new WeirException(
          verdict.exitCode(),
          subject + " could not be judged by " + worst.name() + ": " + worst.finding(),
          null);
    }
    return screened;
  }

  void place(ScreenedBatch screened, Expr rank) {
    boolean isStated = draft.contract().load().watermark() == null || hasStatedWatermark();
    draft.place(screened, rank, isStated ? draft.state().watermark() : null);
    markUnreviewed();
  }

  /**
   * Tells whether the table's watermark comes from manifests, in which case rows do not move it.
   */
  private boolean hasStatedWatermark() {
    return view.lake().deliveries().recent(draft.contract().table(), 1).stream()
        .anyMatch(delivery -> view.statedWatermark(delivery) != null);
  }

  /** Notes the warnings on rows that have joined the table, for the review to report. */
  void warn(List<CheckResult> results) {
    warnings.addAll(results);
  }

  void markUnreviewed() {
    isUnreviewed = true;
  }

  /** Notes that the verdict on a delivery has seen the rows that were loaded so far. */
  void markReviewed() {
    isUnreviewed = false;
  }

  /** Runs the checks of the whole table, if rows have joined it that no verdict has seen. */
  Verdict review(Supplier<Tables> tables, OrphanFinder orphans, AcceptanceJudge acceptances) {
    if (!isUnreviewed) {
      return Verdict.of(warnings);
    }
    Contract contract = draft.contract();
    List<Check> whole =
        Lists.filter(contract.checks(), check -> check.judgesWholeTable(view.engine()));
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
        verdict.blocked() ? verdict : draft.violations().keep(verdict, seen).with(warnings),
        orphans.leftBy(draft));
  }
}
