package dev.weir.pipeline.plan.path;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests how dates, times and sequence numbers are read from a delivery's path. */
class PathPositionTest {
  private static final Instant ARRIVED = Instant.parse("2027-01-04T00:00:00Z");

  private static PathPosition of(String path) {
    return PathPosition.of(path, path, ARRIVED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          inbox/2026-03-14/orders.csv | 2026-03-14T00:00
          orders_20260314.csv | 2026-03-14T00:00
          orders20260314T0600.csv | 2026-03-14T06:00
          202603140600.csv | 2026-03-14T06:00
          2026031406.csv | 2026-03-14T06:00
          20260314060102123.csv | 2026-03-14T06:01:02.123
          2026/3/4/a.csv | 2026-03-04T00:00
          2026/03/14/06/a.csv | 2026-03-14T06:00
          2026-03/14/a.csv | 2026-03-14T00:00
          year=2026/month=03/day=04/hour=7/a.csv | 2026-03-04T07:00
          dt=2026-03-14/hr=07/a.csv | 2026-03-14T07:00
          stock_31-01-2026.csv | 2026-01-31T00:00
          stock_1-31-2026_9pm.csv | 2026-01-31T21:00
          stock 31.01.2026 at 12.05.10 AM.csv | 2026-01-31T00:05:10
          stock_31012026.csv | 2026-01-31T00:00
          stock_31-01-26.csv | 2026-01-31T00:00
          stock_260131.csv | 2026-01-31T00:00
          04Dec2026.csv | 2026-12-04T00:00
          sales 4-Mar-26.csv | 2026-03-04T00:00
          March 4th, 2026.csv | 2026-03-04T00:00
          2026/March/04/a.csv | 2026-03-04T00:00
          2026-03-14T06:30:00+02:00.csv | 2026-03-14T04:30
          2026-03-14T06-30-00Z.csv | 2026-03-14T06:30
          2026-03-14_06h30.csv | 2026-03-14T06:30
          2026-03-14_6h.csv | 2026-03-14T06:00
          dump_1773446400.json | 2026-03-14T00:00
          dump_1773446400500.json | 2026-03-14T00:00:00.5
          feb2026.csv | 2026-02-28T00:00
          sales_2026-03.csv | 2026-03-31T00:00
          sales_202603.csv | 2026-03-31T00:00
          sales_03-2026.csv | 2026-03-31T00:00
          year=2026/month=3/a.csv | 2026-03-31T00:00
          Q2-2026.csv | 2026-06-30T00:00
          2026-W11.csv | 2026-03-15T00:00
          2026-03/o_2026-03-14.csv | 2026-03-14T00:00
          o_2026-03-01_to_2026-03-31.csv | 2026-03-31T00:00
          archive/2026-03-19/orders_2026-03-14.csv | 2026-03-14T00:00
          31. März 2026.csv | 2026-03-31T00:00
          o_2026-03-01_2026-03-31.csv | 2026-03-31T00:00
          o_2026-03-01_20260302T0100.csv | 2026-03-01T00:00
          o_20260301_202611.csv | 2026-03-01T20:26:11
          2206-03-14.csv | 2206-03-14T00:00
          """)
  void readsTheTimeInAPath(String path, LocalDateTime time) {
    assertThat(of(path).readings()).hasSize(1);
    assertThat(of(path).earliest()).contains(time.toInstant(ZoneOffset.UTC));
  }

  @ParameterizedTest
  @CsvSource({
    "batch-20261340.csv, 20261340",
    "120260304.csv, 120260304",
    "inbox/17/orders.csv, 17",
    "changes_000123.csv, 123",
    "batch100101.csv, 100101",
    "v2_final.csv, 2",
    "orders (2).csv, ''",
    "store_7/orders.csv, ''",
    "part-00003-c000.csv, ''",
    "3f2a1b20-2603-4a11-8b22-202603140600.csv, ''",
    "export_9c1e4d7a.csv, ''",
    "export_7kqzt.csv, ''",
    "04mar.csv, 3 4"
  })
  void readsOtherDigitsAsNumbersOrNotAtAll(String path, String numbers) {
    assertThat(of(path).isDated()).isFalse();
    assertThat(of(path).numbers().stream().map(String::valueOf).collect(Collectors.joining(" ")))
        .isEqualTo(numbers);
  }

  @ParameterizedTest
  @CsvSource({
    "day9.csv, day10.csv, EARLIER",
    "01-03-2026.csv, 02-03-2026.csv, EARLIER",
    "01-02-2026.csv, 02-01-2026.csv, UNCLEAR",
    "31-01-2026.csv, 01-02-2026.csv, EARLIER",
    "2026-03-14.csv, 2026-03-14_v2.csv, EARLIER",
    "2026-03-14_09.csv, 2026-03-14_10.csv, EARLIER",
    "2026-03-14/a.csv, b_14Mar2026.csv, SAME",
    "2026-03-14_88213.csv, 2026-03-14_10442.csv, SAME",
    "2026-03-14.csv, 7.csv, UNRELATED",
    "east1.csv, west2.csv, UNRELATED"
  })
  void comparesPaths(String one, String other, RelativeOrder order) {
    assertThat(of(one).comparedTo(of(other))).isEqualTo(order);
  }

  @Test
  void whatThePatternSpellsOutIsNoPosition() {
    assertThat(PathPosition.of("/data/2024-01-01/v2/in/a.csv", "a", ARRIVED).isStated()).isFalse();
    assertThat(PathPosition.of("in/2026-03-14/orders.csv", "", ARRIVED).isStated()).isFalse();
    assertThat(PathPosition.of("in/2026/03/14.csv", "03/14", ARRIVED).day())
        .contains(LocalDate.of(2026, 3, 14));
  }

  @Property(tries = 300, seed = "11")
  void aLaterMomentIsNeverTakenForAnEarlierOne(
      @ForAll @IntRange(max = 17_000) int hours,
      @ForAll @IntRange(min = 1, max = 500) int later,
      @ForAll("spellings") String spelling) {
    DateTimeFormatter format = DateTimeFormatter.ofPattern(spelling, Locale.US);
    LocalDateTime first = LocalDateTime.of(2024, 12, 1, 0, 0).plusHours(hours);
    RelativeOrder order =
        of(format.format(first)).comparedTo(of(format.format(first.plusHours(later))));
    assertThat(order).isIn(RelativeOrder.EARLIER, RelativeOrder.UNCLEAR);
    if (spelling.startsWith("yyyy") || spelling.contains("MMM")) {
      assertThat(order).isEqualTo(RelativeOrder.EARLIER);
    }
  }

  @Provide
  Arbitrary<String> spellings() {
    return Arbitraries.of(
        "yyyy-MM-dd'T'HH'.csv'",
        "yyyy-MM-dd_H'.csv'",
        "yyyyMMdd_HHmm'.csv'",
        "yyyyMMddHHmmss'.csv'",
        "yyyy/M/d/H/'a.csv'",
        "yyyy-MM-dd/'orders_'HHmm'.csv'",
        "dd-MM-yyyy_HH-mm'.csv'",
        "M_d_yyyy h-mm a'.csv'",
        "ddMMyyyyHHmm'.csv'",
        "dd.MM.yy HH'h.csv'",
        "ddMMMyyyy_ha'.csv'",
        "MMMM d, yyyy HH.mm'.csv'");
  }
}
