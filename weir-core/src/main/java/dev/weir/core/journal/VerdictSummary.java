package dev.weir.core.journal;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds the numbers of one verdict, which are all that charts need.
 *
 * @param day the day that its data belongs to
 * @param state the state in which that run left the delivery
 */
public record VerdictSummary(
    long run,
    String table,
    @Nullable Long delivery,
    String day,
    DeliveryState state,
    String at,
    long delivered,
    long accepted,
    long rejected,
    long deleted,
    List<Point> points) {

  /**
   * Holds the numbers of one check.
   *
   * @param value see {@link CheckResult#metric}
   * @param share whether that is a share of failing rows
   * @param failed the number of failing rows
   */
  public record Point(
      String check,
      Status status,
      @Nullable Double value,
      boolean share,
      long failed,
      @Nullable String version) {
    static Point of(CheckResult check) {
      boolean share = check.rows() != null;
      return new Point(
          check.name(), check.status(), check.metric(), share, check.failedRows(), check.version());
    }
  }

  public static VerdictSummary of(long run, Outcome outcome, LocalDate day) {
    Verdict verdict = requireNonNull(outcome.verdict());
    return new VerdictSummary(
        run,
        outcome.table(),
        outcome.delivery(),
        day.toString(),
        outcome.state(),
        outcome.at(),
        verdict.delivered(),
        verdict.accepted(),
        verdict.rejected(),
        verdict.deleted(),
        Lists.map(verdict.checks(), Point::of));
  }

  public long count(Predicate<Status> status) {
    return points.stream().map(Point::status).filter(status).count();
  }

  public Optional<Point> point(String check) {
    return Lists.find(points, point -> point.check().equals(check));
  }
}
