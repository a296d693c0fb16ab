package dev.weir.core.check;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.plan.Measurements;
import dev.weir.core.plan.Metric;
import dev.weir.core.plan.Planner;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs checks together. One that is broken is reported as such, and does not sink the others. */
public final class Validator {
  private final Engine engine;

  public Validator(Engine engine) {
    this.engine = engine;
  }

  /**
   * A check with its result.
   *
   * @param rule what finds its failing rows, if it judges single rows and could run
   */
  public record Judged(Check check, CheckResult result, Rule.@Nullable PerRow rule) {}

  /** Returns one result for each check, in their order. */
  public List<Judged> judge(List<Check> checks, Scope scope) {
    List<Metric> metrics = new ArrayList<>();
    List<Function<Measurements, Judged>> pending = new ArrayList<>();
    for (Check check : checks) {
      try {
        Assessment assessment = Assessment.of(check, scope, new Binding(check, scope, engine));
        metrics.addAll(assessment.metrics());
        pending.add(measured -> judge(assessment, measured));
      } catch (WeirException e) {
        pending.add(measured -> broken(check, e, true));
      }
    }
    Measurements measured = new Planner(engine).measure(metrics);
    return pending.stream().map(judge -> judge.apply(measured)).toList();
  }

  /** Binds a check without reading data, and throws if it cannot apply to these columns. */
  public Rule bind(Check check, Scope scope) {
    try {
      return check.type().rule(new Binding(check, scope, engine));
    } catch (WeirException e) {
      throw e.exitCode() == ExitCode.DATA_FAILED ? check.place().error(e.getMessage()) : e;
    }
  }

  private Judged judge(Assessment assessment, Measurements measured) {
    try {
      return new Judged(
          assessment.check,
          assessment.judge(measured, engine),
          assessment instanceof RowAssessment rows ? rows.rule : null);
    } catch (WeirException e) {
      return broken(assessment.check, e, assessment.binding.readsSensitive());
    }
  }

  private static Judged broken(Check check, WeirException e, boolean sensitive) {
    Status status =
        e.exitCode() == ExitCode.DATA_FAILED ? Assessment.failure(check) : Status.of(e.exitCode());

    return new Judged(
        check,
        new CheckResult(
            check.name(),
            check.type().name(),
            check.columns(),
            check.sentence(),
            check.description(),
            status,
            EngineException.finding(e, sensitive),
            null,
            null,
            List.of(),
            List.of()),
        null);
  }
}
