package dev.weir.pipeline.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Decision;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An operator's decision to publish a delivery in spite of the failures that they saw.
 *
 * @param seen the verdict that they saw, with only the failures that they accept; null once the
 *     decision is recorded
 */
public record Acceptance(Decision decision, Terms terms, @Nullable Verdict seen) {
  /**
   * What later runs need to know of it.
   *
   * @param delivered the number of the delivery's records
   */
  public record Terms(long delivered, List<Failure> failures) {}

  /**
   * One failure that is accepted.
   *
   * @param check the check's fingerprint, so that a changed check is not covered, or the name of
   *     one of Weir's own tests
   * @param rows how many rows failed
   * @param violations for a check of the whole table, how much was wrong, under a digest of each
   *     place where it was; null if that is not known
   */
  public record Failure(String check, long rows, @Nullable Map<String, BigDecimal> violations) {}

  public static Acceptance recorded(Decision decision) {
    return new Acceptance(decision, Json.read(decision.terms(), Terms.class), null);
  }

  public long delivery() {
    return requireNonNull(decision.delivery());
  }

  public boolean isRecorded() {
    return seen == null;
  }

  public Optional<Failure> failure(String check) {
    return Lists.find(terms.failures(), failure -> failure.check().equals(check));
  }

  /** Returns this acceptance with more exact knowledge of one failure. */
  public Acceptance with(Failure exact) {
    List<Failure> all =
        Lists.map(terms.failures(), old -> old.check().equals(exact.check()) ? exact : old);
    return new Acceptance(decision, new Terms(terms.delivered(), all), seen);
  }

  /** Returns the decision to record, if these outcomes publish the delivery because of it. */
  public Optional<Decision> toRecord(List<Outcome> outcomes) {
    for (Outcome outcome : outcomes) {
      if (outcome.state() == DeliveryState.PUBLISHED
          && Objects.equals(outcome.delivery(), delivery())) {
        List<CheckResult> accepted =
            Lists.filter(
                requireNonNull(outcome.verdict()).checks(),
                result -> result.status() == Status.ACCEPTED);
        String details =
            "Published %s although it failed %s."
                .formatted(outcome.path(), Names.list(accepted, CheckResult::name));
        return Optional.of(decision.describing(details).withTerms(Json.compact(terms)))
            .filter(unused -> !accepted.isEmpty());
      }
    }
    return Optional.empty();
  }
}
