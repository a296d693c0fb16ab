package dev.weir.core.history;

import dev.weir.core.Plural;
import dev.weir.core.builtin.ChangeLimit;
import dev.weir.core.builtin.HistoryChecks;
import dev.weir.core.builtin.HistoryChecks.Direction;
import dev.weir.core.builtin.HistoryChecks.Season;
import dev.weir.core.check.Param;
import java.time.LocalDate;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Works out the range that one history check allows on one day. */
record HistoryBaseline(TrackedMetric metric, LocalDate day) {
  /** Returns the range, unless there is too little history. */
  Optional<ExpectedRange> range(List<MetricPoint> past, TrackedMetric.Value now) {
    if (comparable(past).size() < needed()) {
      return Optional.empty();
    }
    return isAnomaly() ? usual(past, now) : Optional.of(near(comparable(past)));
  }

  /** Says why there is no range. */
  String shortfall(List<MetricPoint> past) {
    int known = comparable(past).size();
    if (known >= needed()) {
      return "too little history: nothing from a " + weekday() + " yet";
    }
    String need = Plural.of(needed(), "earlier value") + " that it needs";
    return String.format(
        "too little history: %s of the %s%s",
        known, need, isByWeekday() ? " from a " + weekday() : "");
  }

  private Optional<ExpectedRange> usual(List<MetricPoint> past, TrackedMetric.Value now) {
    Direction wrong =
        get(HistoryChecks.DIRECTION).orElse(metric.isOfFailures() ? Direction.UP : Direction.BOTH);
    Forecast.Options options =
        new Forecast.Options(
            get(HistoryChecks.SENSITIVITY).doubleValue(),
            get(HistoryChecks.SEASON) == Season.WEEK,
            expected -> metric.noise(expected, now.rows()));
    return Forecast.of(past, day, options)
        .map(
            range ->
                new ExpectedRange(
                    wrong == Direction.UP ? Double.NEGATIVE_INFINITY : range.low(),
                    wrong == Direction.DOWN ? Double.POSITIVE_INFINITY : range.high(),
                    range.basis()));
  }

  private ExpectedRange near(List<MetricPoint> past) {
    List<MetricPoint> last = past.subList(past.size() - needed(), past.size());
    double before = RobustStatistics.median(last.stream().mapToDouble(MetricPoint::value));
    return new ExpectedRange(
        before - allowed(HistoryChecks.MAX_DECREASE, before),
        before + allowed(HistoryChecks.MAX_INCREASE, before),
        last.size() == 1
            ? "from the last value" + (isByWeekday() ? " of a " + weekday() : "")
            : "from the median of the last "
                + last.size()
                + (isByWeekday() ? " " + weekday() + "s" : " values"));
  }

  private double allowed(Param<Optional<ChangeLimit>> limit, double before) {
    return get(limit)
        .or(() -> get(HistoryChecks.MAX))
        .map(allowance -> allowance.from(before))
        .orElse(Double.POSITIVE_INFINITY);
  }

  private List<MetricPoint> comparable(List<MetricPoint> past) {
    return past.stream()
        .filter(point -> !isByWeekday() || point.day().getDayOfWeek() == day.getDayOfWeek())
        .toList();
  }

  private int needed() {
    return get(isAnomaly() ? HistoryChecks.MIN_HISTORY : HistoryChecks.OVER).intValue();
  }

  private boolean isAnomaly() {
    return metric.check().type() == HistoryChecks.ANOMALY;
  }

  private boolean isByWeekday() {
    return !isAnomaly() && get(HistoryChecks.SEASON) == Season.WEEK;
  }

  private String weekday() {
    return day.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.ENGLISH);
  }

  private <T> T get(Param<T> param) {
    return metric.check().args().get(param);
  }
}
