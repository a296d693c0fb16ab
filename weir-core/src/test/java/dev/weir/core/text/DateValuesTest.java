package dev.weir.core.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import java.time.YearMonth;
import java.util.List;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The verdicts are those of Python 3.11 and dateutil 2.9. */
class DateValuesTest {
  private static final Predicate<String> DATE_LIKE = new DateLike().compile();

  @Test
  void ordinarySpellingsAreDateLike() {
    assertThat(DATE_LIKE)
        .accepts(
            "2026-03-01", "2026/3/1", "01/13/2026", "13.01.26", "20260301", "260301", "2026-03")
        .accepts("2026-03-01T09:30:15.123456789Z", "2026-03-01 09:30:15,5+05:30", "20260301T0930")
        .accepts("Sun, 01 Mar 2026 09:30:15 -0300 (BRT)", "Sun Mar  1 09:30:15 UTC 2026")
        .accepts("March 1st, 2026 at 9:30 p.m.", "1st of Sept '26", "01-MAR-26", "01Mar2026")
        .accepts("9:30", "9 AM", "10h30Z", "Monday", "May", "12", "2026", "1.5", " 2026-03-01 ");
  }

  @Test
  void impossibleDatesAndOtherTextAreNot() {
    assertThat(DATE_LIKE)
        .rejects("", " ", "-", "at", "cat", "not a date", "today", "N/A", "1 марта 2026", "0")
        .rejects("2022-13-01", "2023-02-29", "31/04/2026", "13/13/2026", "0000-00-00", "2026-2027")
        .rejects("24:00", "9:60", "23:59:60", "13:00 pm", "pm", "9:30 utc", "2026-03-01 UTC")
        .rejects(
            "1772357415",
            "12345",
            "1/2/3/4",
            "04.08.",
            "2026-03-",
            "2026-03-01 16 AM",
            "2026-W09-7",
            "Jan Feb",
            "32Jul23",
            "2026_03_01");
  }

  @Test
  void aPartOfADateDoesNotDependOnToday() {
    assertThat(DATE_LIKE).accepts("31", "Feb 29").rejects("Feb 30");
  }

  @Test
  void strptimeIsAsLenientAsPythons() {
    assertThat(strptime("%Y-%m-%d"))
        .accepts("2024-02-29", "2026-3-1", "2026-03- 1")
        .rejects("2026-02-29", "26-03-01", "0000-01-01", "2026-03-01 ", "2026-03-01 09:30", "");
    assertThat(strptime("%d %b %y, %I:%M %p"))
        .accepts("1  MAR 26, 9:05 pm", "29 feb 00, 12:00 AM")
        .rejects("1 March 26, 9:05 pm", "1 Mar 26, 13:05 pm");
    assertThat(strptime("%H:%M:%S.%f%z"))
        .accepts("09:30:15.5Z", "09:30:15.123456+05:30", "09:30:15.1-0330")
        .rejects("09:30:60.0Z", "09:30:15.1234567Z", "09:30:15.5+05", "09:30:15.5+24:00");
    assertThat(strptime("%d.%m")).accepts("28.02").rejects("29.02", "28x02");
    assertThat(strptime("%G-W%V-%u")).accepts("2026-W09-7").rejects("2026-W54-1", "2026-W00-1");
    assertThat(strptime("%Y%j %%")).accepts("2024366 %").rejects("2024367 %");
    assertThat(strptime("%c")).accepts("Sun Mar  1 09:30:15 2026");
  }

  @ParameterizedTest
  @CsvSource({
    "%Y-%, ends in %",
    "%Y %Y, twice",
    "%-d, drop the -",
    "yyyy-MM-dd, no directive",
    "%Y-%V, ISO week"
  })
  void aFaultyFormatIsRefused(String format, String message) {
    assertThatThrownBy(() -> strptime(format))
        .isInstanceOf(WeirException.class)
        .hasMessageContaining(message);
  }

  @Property(tries = 1000, seed = "1")
  void onlyDaysOfTheCalendarPass(
      @ForAll @IntRange(min = 1000, max = 9999) int year,
      @ForAll @IntRange(min = 1, max = 12) int month,
      @ForAll @IntRange(min = 27, max = 32) int day) {
    boolean exists = day <= YearMonth.of(year, month).lengthOfMonth();
    assertThat(DATE_LIKE.test(year + "-" + month + "-" + day)).isEqualTo(exists);
    assertThat(DATE_LIKE.test(day + "." + month + "." + year)).isEqualTo(exists);
    assertThat(strptime("%m/%d/%Y").test(month + "/" + day + "/" + year)).isEqualTo(exists);
  }

  @Property(tries = 3000, seed = "2")
  void aStraySignFailsAnyJumble(@ForAll("pieces") List<String> pieces) {
    assertThat(DATE_LIKE).rejects(String.join("", pieces) + "?");
  }

  @Provide
  Arbitrary<List<String>> pieces() {
    return Arbitraries.of(
            "0", "12", "2026", "99999999999", "-", "+", ".", ":", " ", "T", "h", "pm", "May", "é")
        .list()
        .ofMaxSize(12);
  }

  private static Predicate<String> strptime(String format) {
    return Strptime.read(Node.scalar("data.yml:1", Node.Kind.TEXT, format)).compile();
  }
}
