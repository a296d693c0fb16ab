package dev.weir.lake.run;

import dev.weir.core.check.Check;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.Delivery;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * Decides the moment that a delivery's checks take for now.
 *
 * <p>That is its arrival, so neither a wait nor a replay makes it too old. The exception is a
 * delivery that the clock itself has blocked, such as tomorrow's file from a zone ahead of UTC. It
 * is tried again as of the present, and keeps the moment at which it passes.
 */
record DeliveryClock(Context run) {
  Instant momentOf(Delivery delivery) {
    List<Check> timed = timedChecks(delivery.table());
    if (timed.isEmpty()) {
      return arrival(delivery);
    }
    Optional<Verdict> last =
        delivery.release() == null ? run.lake().history().verdict(delivery) : Optional.empty();
    for (CheckResult result : last.map(Verdict::checks).orElse(List.of())) {
      for (Check check : timed) {
        if (result.status() == Status.FAILED && result.name().equals(check.name())) {
          // A check that was edited since gets its own try as of the arrival.
          return check.version().equals(result.version()) ? run.bench().now() : arrival(delivery);
        }
      }
    }
    return recorded(delivery);
  }

  /** The moment as of which it was last judged. */
  Instant recorded(Delivery delivery) {
    return run.lake().bases().judgedAsOf(delivery).orElseGet(() -> arrival(delivery));
  }

  /** Call it in the run's transaction, before the catalog has these outcomes. */
  void record(List<Outcome> outcomes) {
    for (Outcome outcome : outcomes) {
      if (outcome.delivery() != null
          && outcome.verdict() != null
          && !timedChecks(outcome.table()).isEmpty()) {
        Delivery delivery = run.lake().deliveries().numbered(outcome.delivery());
        Instant moment = momentOf(delivery);
        if (!moment.equals(recorded(delivery))) {
          run.lake().bases().setJudgedAsOf(delivery, moment);
        }
      }
    }
  }

  private List<Check> timedChecks(String table) {
    return run.project().contract(table).checks().stream()
        .filter(check -> check.readsClock(run.bench().engine()))
        .toList();
  }

  /** The catalog keeps whole seconds, and no row that had come by then may seem to be ahead. */
  private static Instant arrival(Delivery delivery) {
    return Instant.parse(delivery.arrivedAt()).plusSeconds(1).minus(1, ChronoUnit.MICROS);
  }
}
