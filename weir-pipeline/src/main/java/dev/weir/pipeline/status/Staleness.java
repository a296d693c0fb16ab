package dev.weir.pipeline.status;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.OnFail;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.FailureListener;
import dev.weir.core.result.Advice;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.evaluate.checks.PublishedRowJudge;
import dev.weir.pipeline.evaluate.checks.PublishedRowReview;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.evaluate.product.ProductBuild;
import dev.weir.pipeline.fingerprint.CheckExtent;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Says why a published table is not current. If only the time has changed, it builds or judges
 * again without publishing, to see whether that matters.
 *
 * @param followsClock whether to do so; the reports of a run need not, because it just has
 */
record Staleness(LakeView view, boolean followsClock) {

  static final String UNBUILT = "It has not been built yet.";

  /** Says why a table is stale and what to do. */
  record Reason(String why, Advice advice) {}

  /**
   * Tells whether a run would build a product, for its own sake or for one that its checks read.
   */
  boolean isDue(Contract product) {
    return change(product).isPresent()
        || view.dependencies().upstream(product.table()).stream()
            .filter(other -> view.dependencies().isBuiltFrom(other, product.table()))
            .anyMatch(other -> change(view.contract(other)).isPresent());
  }

  private Optional<FingerprintTracker.Change> change(Contract product) {
    return view.fingerprints()
        .change(product, view.fingerprints().published(), view.session().now());
  }

  Optional<String> ofProduct(Contract product) {
    TableState built = view.states().get(product.table());
    if (built != null && "".equals(built.definition())) {
      return Optional.of("A rollback emptied it.");
    }
    return change(product)
        .map(
            change ->
                switch (change.cause()) {
                  case NEW -> UNBUILT;
                  case DEFINITION -> "Its contract changed after it was built.";
                  case TABLES -> Names.list(change.tables()) + " changed after it was built.";
                  case CLOCK ->
                      !followsClock || isCurrent(product)
                          ? null
                          : "It reads the clock, and a build now would give another result.";
                });
  }

  private boolean isCurrent(Contract product) {
    PendingChanges none = PendingChanges.NONE.visiting(view.project().contracts().keySet());
    try {
      return new ProductBuild(EvaluationContext.readOnly(view), none, product).isCurrent();
    } catch (WeirException reportedByTheNextRun) {
      return false;
    }
  }

  /** A check that only warns never makes a table stale. */
  Optional<Reason> ofDelivered(Contract contract) {
    if (!PublishedRowReview.hasDeliveries(view.states().get(contract.table()))) {
      return Optional.empty();
    }
    FingerprintTracker fingerprints = view.fingerprints();
    Map<String, InputFingerprint> recorded = fingerprints.recorded(contract.table());
    List<Check> unmet = new ArrayList<>();
    List<Check> timed = new ArrayList<>();
    for (Check check : contract.checks()) {
      if (check.onFail() == OnFail.WARN
          || CheckExtent.of(check, view.engine()) == CheckExtent.NONE) {
        continue;
      }
      InputFingerprint fingerprint = recorded.get(check.name());
      InputFingerprint present = fingerprints.ofCheck(contract, check, fingerprints.published());
      FingerprintTracker.Change change =
          FingerprintTracker.change(fingerprint, present, view.session().now()).orElse(null);
      if (change != null && change.cause() != FingerprintTracker.Cause.CLOCK) {
        return Optional.of(
            new Reason(unjudged(check, change), Standing.toRun(Standing.RUN, view.project())));
      } else if (change != null && followsClock) {
        timed.add(check);
      } else if (requireNonNull(fingerprint).status() == Status.FAILED) {
        unmet.add(check);
      }
    }
    unmet.addAll(failingNow(contract, timed));
    return unmet.isEmpty() ? Optional.empty() : Optional.of(unmet(contract, unmet));
  }

  private static String unjudged(Check check, FingerprintTracker.Change change) {
    return change.tables().isEmpty()
        ? check.name() + " is new or has changed, and has not judged its published rows."
        : Names.list(change.tables()) + " changed after " + check.name() + " was judged.";
  }

  private List<Check> failingNow(Contract contract, List<Check> checks) {
    if (checks.isEmpty()) {
      return checks;
    }
    try {
      Verdict verdict =
          new PublishedRowJudge(view, PendingChanges.NONE, contract)
              .judge(checks, FailureListener.NONE);
      List<String> failed = Lists.map(verdict.blockers(), CheckResult::name);
      return Lists.filter(checks, check -> failed.contains(check.name()));
    } catch (WeirException reportedByTheNextRun) {
      return checks;
    }
  }

  private Reason unmet(Contract contract, List<Check> checks) {
    String table = contract.table();
    Check first = checks.get(0);
    List<String> others = checks.stream().skip(1).map(Check::name).toList();
    String why =
        "Its published rows do not meet %s (%s)%s."
            .formatted(
                first.name(),
                first.sentence(),
                others.isEmpty() ? "" : ", nor " + Names.list(others));
    if (CheckExtent.of(first, view.engine()) != CheckExtent.ROWS) {
      return new Reason(
          why,
          Standing.toRun("Deliver what is missing or change the check, then run", view.project()));
    }
    String step =
        "Correct the rows, or limit the check to newer ones with 'where'. With on_fail: quarantine,"
            + " a replay sets them aside.";
    String rows = view.project().settings().invocation().line("rows", table, first.name());
    return new Reason(why, Advice.of(step).and("To see them", rows));
  }
}
