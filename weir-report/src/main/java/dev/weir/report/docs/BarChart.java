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
 * Describes a bar chart, which the template draws from left to right.
 *
 * @param top the value of a full bar, in words; may be empty
 * @param first the label of the first bar, as {@code last} is of the last
 */
record BarChart(String title, List<Bar> bars, String top, String first, String last) {
  /**
   * Describes one bar.
   *
   * @param height the bar's height, in percent of the chart
   * @param cap the part at its top that has a problem, in percent of the bar
   * @param tip the part of the cap that blocks, also in percent of the bar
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
    List<Bar> bars = new ArrayList<>();
    for (Journal.Day day : days) {
      long all = day.checks();
      String passed = Plural.number(day.passed()) + " of " + Plural.of(all, "check") + " passed";
      String words =
          DisplayText.day(day.day())
              + ": "
              + passed
              + " ("
              + Plural.percent(day.passed(), all)
              + ")";
      int cap = percent(all - day.passed(), all);
      bars.add(
          new Bar(all == 0 ? 0 : 100, cap, percent(day.blocking(), all), Tone.GOOD, words, false));
    }
    String first = DisplayText.day(days.get(0).day());
    String last = DisplayText.day(days.get(days.size() - 1).day());
    return new BarChart("Checks passed, by day of delivery", bars, "", first, last);
  }

  static BarChart ofRecords(List<VerdictSummary> batches) {
    long most = batches.stream().mapToLong(VerdictSummary::delivered).max().orElse(0);
    List<Bar> bars = new ArrayList<>();
    for (VerdictSummary batch : batches) {
      int height = percent(batch.delivered(), most);
      String words = name(batch) + ": " + Plural.of(batch.delivered(), "record");
      if (batch.state() == DeliveryState.PUBLISHED) {
        words +=
            batch.rejected() == 0 ? "" : ", " + Plural.number(batch.rejected()) + " quarantined";
        int cap = percent(batch.rejected(), batch.delivered());
        bars.add(new Bar(height, cap, 0, Tone.PLAIN, words, false));
      } else {
        bars.add(new Bar(height, Tone.BAD, words + ", blocked", false));
      }
    }
    return over("Records", batches, bars, Plural.number(most));
  }

  /** Charts a check's failing rows or measured value, if there are two batches to compare. */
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
      String found = spell.apply(values[i]);
      found = point.share() ? Plural.of(point.failed(), "row") + " failed (" + found + ")" : found;
      String words =
          name(judged.get(i)) + ": " + found + (isNewVersion ? ". The rule changed here." : "");
      Tone tone = Badge.of(point.status(), DeliveryState.PUBLISHED).tone();
      int height = scaled(values[i] - low, high - low);
      bars.add(new Bar(height, tone == Tone.GOOD ? Tone.PLAIN : tone, words, isNewVersion));
    }
    return Optional.of(over(isShare ? "Failing rows" : "Found", judged, bars, spell.apply(high)));
  }

  /** A verdict mentions the records that did not parse only if there are some. */
  private static Optional<VerdictSummary.Point> point(String check, VerdictSummary batch) {
    Optional<VerdictSummary.Point> found = batch.point(check);
    return found.isEmpty() && check.equals(FailedRows.RECORDS) && batch.delivered() > 0
        ? Optional.of(new VerdictSummary.Point(check, Status.PASSED, 0.0, true, 0, null))
        : found;
  }

  static BarChart ofHistogram(List<ColumnProfile.Bin> bins) {
    long most = bins.stream().mapToLong(ColumnProfile.Bin::count).max().orElse(0);
    List<Bar> bars = new ArrayList<>();
    for (ColumnProfile.Bin bin : bins) {
      String range = DisplayText.edge(bin.from()) + " to under " + DisplayText.edge(bin.to());
      String words = range + ": " + Plural.of(bin.count(), "row");
      bars.add(new Bar(percent(bin.count(), most), Tone.PLAIN, words, false));
    }
    String first = DisplayText.edge(bins.get(0).from());
    String last = DisplayText.edge(bins.get(bins.size() - 1).to());
    return new BarChart("Distribution", bars, Plural.of(most, "row"), first, last);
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

  /** Rounds up, so that even a small part can be seen. */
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
