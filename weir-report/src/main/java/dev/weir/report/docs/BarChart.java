package dev.weir.report.docs;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Plural;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.VerdictSummary;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Status;
import dev.weir.report.docs.Badge.Tone;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleFunction;

/**
 * Bars from left to right.
 *
 * @param top the value of a full bar, in words; may be empty
 * @param first what the first bar stands for, like {@code last}
 */
record BarChart(String title, List<Bar> bars, String top, String first, String last) {
  /**
   * One bar.
   *
   * @param height in percent of the chart
   * @param cap the part at its top that has a problem, in percent of the bar
   * @param tip the part of that which blocks, likewise
   * @param marked whether the rule changed here
   */
  record Bar(int height, int cap, int tip, Tone tone, String words, boolean marked) {
    Bar(int height, Tone tone, String words, boolean marked) {
      this(height, 0, 0, tone, words, marked);
    }

    String style() {
      return "--h:" + height + (cap == 0 ? "%" : "%;--c:" + cap + "%;--t:" + tip + "%");
    }
  }

  private static final long TRILLION = 1_000_000_000_000L;

  static BarChart ofDays(List<Journal.Day> days) {
    return new BarChart(
        "Checks passed, by day of delivery",
        days.stream()
            .map(
                day ->
                    new Bar(
                        day.checks() == 0 ? 0 : 100,
                        percent(day.checks() - day.passed(), day.checks()),
                        percent(day.blocking(), day.checks()),
                        Tone.GOOD,
                        DisplayText.day(day.day())
                            + ": "
                            + Plural.number(day.passed())
                            + " of "
                            + Plural.of(day.checks(), "check")
                            + " passed ("
                            + Plural.percent(day.passed(), day.checks())
                            + ")",
                        false))
            .toList(),
        "",
        DisplayText.day(days.get(0).day()),
        DisplayText.day(days.get(days.size() - 1).day()));
  }

  static BarChart ofRecords(List<VerdictSummary> batches) {
    long most = batches.stream().mapToLong(VerdictSummary::delivered).max().orElse(0);
    return over(
        "Records",
        batches,
        batches.stream()
            .map(
                batch -> {
                  boolean isLoaded = batch.state() == DeliveryState.PUBLISHED;
                  return new Bar(
                      percent(batch.delivered(), most),
                      isLoaded ? percent(batch.rejected(), batch.delivered()) : 0,
                      0,
                      isLoaded ? Tone.PLAIN : Tone.BAD,
                      name(batch)
                          + ": "
                          + Plural.of(batch.delivered(), "record")
                          + (!isLoaded
                              ? ", blocked"
                              : batch.rejected() == 0
                                  ? ""
                                  : ", " + Plural.number(batch.rejected()) + " quarantined"),
                      false);
                })
            .toList(),
        Plural.number(most));
  }

  /** A check's failing rows or its measured value; empty if there are not two to compare. */
  static Optional<BarChart> ofCheck(String check, List<VerdictSummary> batches) {
    List<VerdictSummary> judged =
        batches.stream()
            .filter(batch -> point(check, batch).filter(point -> point.value() != null).isPresent())
            .toList();
    if (judged.size() < 2) {
      return Optional.empty();
    }
    List<VerdictSummary.Point> points =
        judged.stream().map(batch -> point(check, batch).orElseThrow()).toList();
    double[] values = points.stream().mapToDouble(point -> requireNonNull(point.value())).toArray();
    double low = Math.min(0, Arrays.stream(values).min().orElseThrow());
    double high = Arrays.stream(values).max().orElseThrow();
    boolean isShare = points.get(points.size() - 1).share();
    DoubleFunction<String> spell =
        value ->
            isShare ? Plural.percent(Math.round(value * TRILLION), TRILLION) : Plural.about(value);
    List<Bar> bars = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      VerdictSummary.Point point = points.get(i);
      boolean isNewVersion = i > 0 && !Objects.equals(point.version(), points.get(i - 1).version());
      bars.add(
          new Bar(
              scaled(values[i] - low, high - low),
              point.status() == Status.PASSED
                  ? Tone.PLAIN
                  : Badge.of(point.status(), DeliveryState.PUBLISHED).tone(),
              name(judged.get(i))
                  + ": "
                  + (point.share()
                      ? Plural.of(point.failed(), "row")
                          + " failed ("
                          + spell.apply(values[i])
                          + ")"
                      : spell.apply(values[i]))
                  + (isNewVersion ? ". The rule changed here." : ""),
              isNewVersion));
    }
    return Optional.of(over(isShare ? "Failing rows" : "Found", judged, bars, spell.apply(high)));
  }

  /** A verdict mentions the records that did not parse only if there are some. */
  private static Optional<VerdictSummary.Point> point(String check, VerdictSummary batch) {
    return check.equals(FailedRows.RECORDS) && batch.delivered() > 0
        ? batch
            .point(check)
            .or(
                () ->
                    Optional.of(new VerdictSummary.Point(check, Status.PASSED, 0.0, true, 0, null)))
        : batch.point(check);
  }

  static BarChart ofHistogram(List<ColumnProfile.Bin> bins) {
    long most = bins.stream().mapToLong(ColumnProfile.Bin::count).max().orElse(0);
    return new BarChart(
        "Distribution",
        bins.stream()
            .map(
                bin ->
                    new Bar(
                        percent(bin.count(), most),
                        Tone.PLAIN,
                        DisplayText.edge(bin.from())
                            + " to under "
                            + DisplayText.edge(bin.to())
                            + ": "
                            + Plural.of(bin.count(), "row"),
                        false))
            .toList(),
        Plural.of(most, "row"),
        DisplayText.edge(bins.get(0).from()),
        DisplayText.edge(bins.get(bins.size() - 1).to()));
  }

  private static BarChart over(
      String title, List<VerdictSummary> batches, List<Bar> bars, String top) {
    return new BarChart(
        title,
        bars,
        top,
        DisplayText.day(batches.get(0).day()),
        DisplayText.day(batches.get(batches.size() - 1).day()));
  }

  static String name(VerdictSummary batch) {
    return DisplayText.day(batch.day())
        + (batch.delivery() == null ? ", run " + batch.run() : ", delivery " + batch.delivery());
  }

  /** Rounded up, so that whatever is there can be seen. */
  static int percent(long part, long whole) {
    return scaled((double) part, (double) whole);
  }

  private static int scaled(double part, double whole) {
    return whole <= 0 ? 0 : (int) Math.ceil(Math.min(100, part / whole * 100));
  }

  boolean hasMarks() {
    return bars.stream().anyMatch(Bar::marked);
  }
}
