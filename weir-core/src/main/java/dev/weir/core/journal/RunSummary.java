package dev.weir.core.journal;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sums up one run for a line of a report.
 *
 * @param published the tables that got new data
 * @param delivered the number of records delivered
 */
public record RunSummary(
    long run,
    String at,
    @Nullable Long release,
    List<String> published,
    List<String> blocked,
    long delivered,
    long rejected) {

  /** Sums up a run from those of its outcomes that have a verdict. */
  public static RunSummary of(long run, List<Outcome> judged) {
    List<Outcome> published = Lists.filter(judged, outcome -> outcome.release() != null);
    return new RunSummary(
        run,
        judged.stream().map(Outcome::at).max(Comparator.naturalOrder()).orElse(""),
        published.isEmpty() ? null : published.get(0).release(),
        tables(published.stream()),
        tables(judged.stream().filter(outcome -> outcome.state() == DeliveryState.BLOCKED)),
        verdicts(deliveriesOrBuilds(judged)).mapToLong(Verdict::delivered).sum(),
        verdicts(deliveriesOrBuilds(published)).mapToLong(Verdict::rejected).sum());
  }

  /** Returns the outcomes whose records count. A product would count its inputs' records again. */
  public static List<Outcome> deliveriesOrBuilds(List<Outcome> outcomes) {
    List<Outcome> deliveries =
        Lists.filter(outcomes, outcome -> outcome.path() != null && outcome.verdict() != null);
    return deliveries.isEmpty() ? outcomes : deliveries;
  }

  private static List<String> tables(Stream<Outcome> outcomes) {
    return outcomes.map(Outcome::table).distinct().toList();
  }

  private static Stream<Verdict> verdicts(List<Outcome> outcomes) {
    return outcomes.stream().map(outcome -> requireNonNull(outcome.verdict()));
  }
}
