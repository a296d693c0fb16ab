package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Lists;
import dev.weir.core.builtin.HistoryChecks;
import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.builtin.MeasureChecks;
import dev.weir.core.builtin.SequenceChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchPart;
import dev.weir.core.gate.FailureListener;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.validation.Validator;
import dev.weir.pipeline.evaluate.draft.ViolationCollector;
import dev.weir.pipeline.evaluate.draft.ViolationTables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Judges a published delivery as it would be with some of its quarantined records. That is the only
 * way to run the checks that count or measure all of a delivery's rows.
 *
 * @param isLoaded whether a record is one of those that are not in quarantine
 * @param others the rows that the table has from other deliveries
 */
record MendedDeliveryChecks(
    Contract contract, BatchPart own, Expr isLoaded, Dataset others, Supplier<Tables> tables) {
  /** Names the checks that load some failing rows, and whose limit these records would not pass. */
  Set<String> tolerated() {
    List<Check> checks =
        Lists.filter(
            contract.checks(),
            check ->
                check.onFail() == OnFail.BLOCK
                    && check.tolerance().isGiven()
                    && judgesEachRow(check));
    return judge(FailureListener.NONE, checks, Sql.or(isLoaded, Position.isIn(own.positions())))
        .stream()
        .filter(result -> !result.status().blocks())
        .map(CheckResult::name)
        .collect(Collectors.toSet());
  }

  /** Returns the failures that the admitted records would cause. */
  Optional<Verdict> block(ScreenedBatch screened) {
    if (screened.rejected() - screened.waiting() == screened.delivered()) {
      return Optional.empty();
    }
    List<Check> checks = Lists.filter(contract.checks(), this::judgesDelivery);
    Verdict with =
        Verdict.of(judge(FailureListener.NONE, checks, Sql.or(isLoaded, isAdmitted(screened))));
    Verdict without =
        Verdict.of(with.blocked() ? judge(FailureListener.NONE, checks, isLoaded) : List.of());
    // A failure that the delivery has without them, such as an accepted one, is not theirs.
    List<CheckResult> caused =
        Lists.filter(
            with.blockers(),
            result ->
                result.stopped()
                    || without.blockers().stream()
                        .noneMatch(
                            old ->
                                old.name().equals(result.name())
                                    && old.failedRows() >= result.failedRows()));
    return caused.isEmpty() ? Optional.empty() : Optional.of(Verdict.of(caused));
  }

  private boolean judgesDelivery(Check check) {
    CheckType.Judges judges = check.type().judges();
    // Its age and its place in history were settled when it came.
    boolean isSettled =
        check.type() == MeasureChecks.FRESHNESS || HistoryChecks.ALL.contains(check.type());
    return check.onFail() == OnFail.BLOCK
        && !isSettled
        && (judges == CheckType.Judges.MEASURE
            || check.type() == SequenceChecks.NO_GAPS
            || (judges.readsTables() && !check.judgesWholeTable(own.session().engine())));
  }

  /** Returns the checks that only warn, and that some of the admitted records fail. */
  List<CheckResult> warnings(ScreenedBatch screened) {
    List<Check> checks =
        Lists.filter(
            contract.checks(), check -> check.onFail() == OnFail.WARN && judgesEachRow(check));
    return Lists.filter(
        judge(FailureListener.NONE, checks, isAdmitted(screened)),
        result -> result.status().flags());
  }

  /** Keeps the admitted records' violations of the named rules that did not set them aside. */
  void keepViolations(ScreenedBatch screened, ViolationTables violations) {
    // The violations of a snapshot are all of its rows that break a rule, and not just new ones.
    boolean isSnapshot = LoadStrategy.of(contract).isSnapshot();
    List<Check> rules =
        Lists.filter(
            contract.checks(),
            check ->
                check.named()
                    && (isSnapshot || !check.onFail().setsAside())
                    && judgesEachRow(check));
    ViolationCollector seen = new ViolationCollector(own.session(), check -> true);
    List<CheckResult> results = judge(seen, rules, isSnapshot ? Sql.TRUE : isAdmitted(screened));
    var unused = violations.keep(Verdict.of(results), seen);
  }

  private static boolean judgesEachRow(Check check) {
    return check.type().judges() == CheckType.Judges.ROWS || check.type() == KeyChecks.REFERENCES;
  }

  private static Expr isAdmitted(ScreenedBatch screened) {
    return Position.isIn(screened.unquarantined().rows());
  }

  private List<CheckResult> judge(FailureListener listener, List<Check> checks, Expr isIn) {
    if (checks.isEmpty()) {
      return List.of();
    }
    Batch whole = own.whole();
    Dataset rows =
        whole.data().with(own.session().materialize(whole.data().rows().where(isIn)).rows());
    CheckScope scope =
        new CheckScope(
            contract.table(),
            rows,
            whole.delivered(),
            others.as(rows.schema()),
            tables.get(),
            whole.reading().files(),
            whole.reading().spelled());
    return Lists.map(
        new Gate(own.session(), contract, listener).judge(checks, scope), Validator.Judged::result);
  }
}
