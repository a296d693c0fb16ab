package dev.weir.pipeline.evaluate.checks;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.check.Waiver;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.CorrectionFinder;
import dev.weir.pipeline.read.LakeView;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Decides the moment that a delivery's checks take for now.
 *
 * <p>That is its arrival, so neither a wait nor a replay makes it too old. The exception is a
 * delivery that the clock itself has blocked, such as tomorrow's file from a zone ahead of UTC. It
 * is tried again as of the present, and keeps the moment at which it passes.
 */
public record DeliveryClock(LakeView view) {
  /**
   * Returns the session in which a delivery is judged, whose clock stands at the delivery's moment.
   */
  public EngineSession sessionFor(Delivery delivery) {
    return view.session().at(momentOf(delivery));
  }

  /**
   * Returns the contract that judges a delivery. A waiver covers what is published before it ends,
   * so a block does not prolong it, and its end does not make a replay fail.
   */
  public Contract contractFor(Delivery delivery) {
    Contract today = view.contract(delivery.table());
    return delivery.release() == null
        ? today
        : today.with(Lists.map(today.checks(), check -> replaying(check, delivery)));
  }

  /** Rows that can be set aside are, or a waiver long past would empty an older quarantine. */
  private static Check replaying(Check today, Delivery delivery) {
    Check then = today.asOf(arrival(delivery));
    return today.onFail().setsAside() && then.hasWaiver(Waiver.State.ACTIVE)
        ? today.unlimited(today.onFail())
        : then;
  }

  private Instant momentOf(Delivery delivery) {
    List<Check> timed = timedChecks(delivery.table());
    if (timed.isEmpty()) {
      return arrival(delivery);
    }
    Optional<Verdict> last =
        delivery.release() == null ? view.lake().history().verdict(delivery) : Optional.empty();
    for (CheckResult result : last.map(Verdict::checks).orElse(List.of())) {
      for (Check check : timed) {
        if (result.status() == Status.FAILED && result.name().equals(check.name())) {
          // A check that has been edited since is first tried as of the arrival again.
          return check.version().equals(result.version())
              ? view.session().now()
              : arrival(delivery);
        }
      }
    }
    return recorded(delivery);
  }

  /** Returns the moment as of which it was last judged. */
  public Instant recorded(Delivery delivery) {
    return view.lake().fingerprints().judgedAsOf(delivery).orElseGet(() -> arrival(delivery));
  }

  /**
   * Passes those checks that a correction fails only because it came later than what it corrects.
   * Otherwise Monday's file could not be corrected on Thursday.
   */
  public Verdict allowingForDelay(
      Delivery delivery, Verdict verdict, Function<EngineSession, Verdict> judge) {
    Set<String> timed =
        timedChecks(delivery.table()).stream().map(Check::name).collect(Collectors.toSet());
    Predicate<CheckResult> isLate =
        result ->
            timed.contains(result.name())
                && (result.status() == Status.FAILED || result.status() == Status.WARNED);
    Instant first =
        verdict.checks().stream().anyMatch(isLate) ? firstArrival(delivery).orElse(null) : null;
    if (first == null) {
      return verdict;
    }
    Verdict then = judge.apply(view.session().at(first));
    return verdict.map(
        result ->
            then.result(result.name())
                .filter(other -> isLate.test(result) && other.status() == Status.PASSED)
                .orElse(result));
  }

  /** Returns the earliest moment as of which one of its checks may have passed. */
  Instant earliestMomentOf(Delivery delivery) {
    return firstArrival(delivery).orElseGet(() -> momentOf(delivery));
  }

  /** Returns the arrival of the file that a delivery corrects, or nothing if it corrects none. */
  private Optional<Instant> firstArrival(Delivery delivery) {
    List<Delivery> atPath = view.lake().deliveries().atPath(delivery.table(), delivery.path());
    return CorrectionFinder.firstVersion(delivery, atPath).map(DeliveryClock::arrival);
  }

  /**
   * Returns the deliveries among these outcomes that were judged as of another moment than the
   * catalog has, with that moment.
   */
  public Map<Delivery, Instant> changedMoments(List<Outcome> outcomes) {
    Map<Delivery, Instant> moments = new HashMap<>();
    for (Outcome outcome : outcomes) {
      if (outcome.delivery() != null
          && outcome.verdict() != null
          && !timedChecks(outcome.table()).isEmpty()) {
        Delivery delivery = view.lake().deliveries().byId(outcome.delivery());
        Instant moment = momentOf(delivery);
        if (!moment.equals(recorded(delivery))) {
          moments.put(delivery, moment);
        }
      }
    }
    return moments;
  }

  private List<Check> timedChecks(String table) {
    return Lists.filter(view.contract(table).checks(), check -> check.readsClock(view.engine()));
  }

  /**
   * The catalog keeps whole seconds, so this is the end of that second. No row that had come by
   * then may seem to lie in the future.
   */
  private static Instant arrival(Delivery delivery) {
    return Instant.parse(delivery.arrivedAt()).plusSeconds(1).minus(1, ChronoUnit.MICROS);
  }
}
