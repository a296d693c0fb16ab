package dev.weir.core.validation;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.Ref;
import dev.weir.core.check.ResultLineage;
import dev.weir.core.check.Rule;
import dev.weir.core.check.Waiver;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.plan.Measurements;
import dev.weir.core.plan.MetricPlanner;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs checks together. One that is broken is reported as such, and does not sink the others. */
public record Validator(EngineSession session) {

  /**
   * Pairs a check with its result.
   *
   * @param rule what finds its failing rows, if it judges single rows and could run
   */
  public record Judged(Check check, CheckResult result, Rule.@Nullable PerRow rule) {}

  /** Returns one result for each check, in their order. */
  public List<Judged> judge(List<Check> checks, CheckScope scope) {
    Engine engine = session.engine();
    Instant now = session.now();
    if (checks.stream().anyMatch(Check::mayReadClockInSql)) {
      session.at(now).setSqlClock();
    }
    MetricPlanner planner = new MetricPlanner(session, scope.base());
    Map<String, Judged> judged = new HashMap<>();
    List<CheckEvaluator> assessments = new ArrayList<>();
    for (Check written : checks) {
      Check check = written;
      ResultLineage sources = new ResultLineage(written, scope);
      try {
        check = written.at(now);
        assessments.add(
            CheckEvaluator.of(
                new Binding(check, sources, engine, planner, Binding.Values.LENIENT, now)));
      } catch (RuntimeException e) {
        judged.put(check.name(), broken(check, e, sources));
      }
    }
    Measurements measured =
        planner.measure(
            assessments.stream().flatMap(assessment -> assessment.metrics().stream()).toList());
    new FailingRowSampler(engine, planner, scope)
        .fetch(
            assessments.stream()
                .flatMap(assessment -> assessment.samplesWanted(measured).stream())
                .toList());
    assessments.forEach(
        assessment -> judged.put(assessment.check.name(), judge(assessment, measured)));
    List<Judged> results = new ArrayList<>();
    for (Check check : checks) {
      Judged each = requireNonNull(judged.get(check.name()));
      CheckResult result = scope.filter().apply(each.result().under(each.check().version()));
      results.add(new Judged(each.check(), result, each.rule()));
    }
    return List.copyOf(results);
  }

  /** Binds a check without reading data, and throws if it cannot apply to these columns. */
  public static Rule bind(Engine engine, Check check, CheckScope scope, Instant now) {
    MetricPlanner planner = new MetricPlanner(engine, scope.base());
    try {
      return new Binding(
              check, new ResultLineage(check, scope), engine, planner, Binding.Values.STRICT, now)
          .rule();
    } catch (WeirException e) {
      throw e.exitCode() == ExitCode.DATA_FAILED ? check.place().error(e.getMessage()) : e;
    }
  }

  private Judged judge(CheckEvaluator assessment, Measurements measured) {
    try {
      return new Judged(
          assessment.check,
          assessment.binding.sources().label(assessment.judge(measured, session.engine())),
          assessment instanceof RowCheckEvaluator rows ? rows.rule : null);
    } catch (RuntimeException e) {
      return broken(assessment.check, e, assessment.binding.sources());
    }
  }

  private Judged broken(Check check, RuntimeException cause, ResultLineage sources) {
    WeirException e =
        cause instanceof WeirException known
            ? known
            : WeirException.couldNotRun("the check's own code failed with " + cause);
    List<Ref.Code> codes = check.refs(Ref.Code.class);
    WeirException failure = e;
    e =
        Lists.find(codes, code -> code.placeOf(failure, session.engine()).isPresent())
            .map(code -> code.explain(failure, session.engine()))
            .orElse(e);
    for (Ref.Code code : codes) {
      e = e.reworded(code.node()::hideVariables);
    }
    // A waiver is for what a check finds, and not for a check that cannot look.
    Status status =
        e.exitCode() == ExitCode.DATA_FAILED && !check.hasWaiver(Waiver.State.ACTIVE)
            ? CheckEvaluator.failure(check)
            : Status.of(e.exitCode());
    CheckResult result =
        check.result(status, e.finding(), null, null, List.of(), List.of()).asStopped();
    boolean mayQuoteData = e.mayQuoteData() || !(cause instanceof WeirException);
    List<ColumnName> quoted = mayQuoteData ? sources.inputs() : List.of();
    return new Judged(
        check, sources.traceKeys(result).from(Map.of(CheckResult.FINDING, quoted)), null);
  }
}
