package dev.weir.core.due;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.config.Node;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTimesTest {
  private static final List<String> ZONES =
      List.of("UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu");
  private static final List<String> MONTHS =
      List.of("- jan Feb MAR apr may jun jul aug sep oct nov dec".split(" "));
  private static final List<String> WEEKDAYS = List.of("sun mon Tue WED thu fri sat".split(" "));

  private static CronTimes times(String expression, String zone) {
    return CronTimes.read(Node.of("due", expression), ZoneId.of(zone));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 7 * * 1-5     | 2026-03-06T07:00+01:00 | 2026-03-09T07:00+01:00
          0 7 * * sun-thu | 2026-03-05T08:00+01:00 | 2026-03-08T07:00+01:00
          0 7 * * 7       | 2026-03-05T08:00+01:00 | 2026-03-08T07:00+01:00
          0 7 13 * fri    | 2026-04-11T08:00+02:00 | 2026-04-13T07:00+02:00
          0 7 */2 * mon   | 2026-03-01T08:00+01:00 | 2026-03-09T07:00+01:00
          @daily          | 2026-03-05T08:00+01:00 | 2026-03-06T00:00+01:00
          0 7 29 2 *      | 2026-03-05T08:00+01:00 | 2028-02-29T07:00+01:00
          30 2 * * *      | 2026-03-28T08:00+01:00 | 2026-03-29T03:00+02:00
          30 2 * * *      | 2026-10-25T01:00+02:00 | 2026-10-25T02:30+02:00
          30 2 * * *      | 2026-10-25T02:10+01:00 | 2026-10-26T02:30+01:00
          """)
  void findsTheNextMoment(String expression, OffsetDateTime from, OffsetDateTime next) {
    assertThat(times(expression, "Europe/Berlin").after(from.toInstant()))
        .isEqualTo(next.toInstant());
  }

  @Property(seed = "17", tries = 150)
  void agreesWithASearchOfEveryMinute(@ForAll long seed) {
    Random random = new Random(seed);
    ZoneId zone = ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
    Model model =
        new Model(
            CronField.any(random, 0, 59, List.of()),
            CronField.any(random, 0, random.nextBoolean() ? 23 : 3, 23, List.of()),
            CronField.any(random, 1, 29, 31, List.of()),
            CronField.any(random, 1, 12, MONTHS),
            CronField.any(random, 0, 7, WEEKDAYS),
            zone);
    Instant start = Instant.parse("2026-01-01T00:00:00Z").plusSeconds(random.nextInt(60_000_000));
    if (zone.getRules().nextTransition(start) != null && random.nextBoolean()) {
      start = zone.getRules().nextTransition(start).getInstant();
    }
    Instant moment = start.plusSeconds(30L * (random.nextInt(400) - 200));
    CronTimes times = times(model.toString(), zone.getId());

    String what = model + " in " + zone + " at " + moment;
    assertThat(times.after(moment)).as(what).isEqualTo(model.search(moment, 1));
    assertThat(times.before(moment)).as(what).isEqualTo(model.search(moment, -1));
  }

  /** A field as it is written, and the values for which it stands. */
  private record CronField(String text, Set<Integer> values) {
    static CronField any(Random random, int least, int most, List<String> names) {
      return any(random, least, most, most, names);
    }

    static CronField any(Random random, int least, int chosen, int most, List<String> names) {
      List<String> items = new ArrayList<>();
      Set<Integer> values = new HashSet<>();
      boolean isStar = random.nextInt(5) < 2;
      for (int i = isStar ? 0 : random.nextInt(3); i >= 0; i--) {
        int from = isStar ? least : random.nextInt(least, chosen + 1);
        int to = isStar ? most : random.nextBoolean() ? from : random.nextInt(from, most + 1);
        int step = from < to && random.nextInt(3) == 0 ? random.nextInt(1, 6) : 1;
        boolean isNamed = to < names.size() && random.nextBoolean();
        IntFunction<String> word = value -> isNamed ? names.get(value) : String.valueOf(value);
        String range = word.apply(from) + (from == to ? "" : "-" + word.apply(to));
        items.add((isStar ? "*" : range) + (step > 1 ? "/" + step : ""));
        IntStream.iterate(from, value -> value <= to, value -> value + step).forEach(values::add);
      }
      return new CronField(String.join(",", items), values);
    }
  }

  private record Model(
      CronField minute,
      CronField hour,
      CronField day,
      CronField month,
      CronField weekday,
      ZoneId zone) {
    Instant search(Instant moment, int direction) {
      for (Instant at = moment.truncatedTo(ChronoUnit.MINUTES); ; ) {
        if (Integer.signum(at.compareTo(moment)) == direction && comes(at)) {
          return at;
        }
        LocalDate date = LocalDate.ofInstant(at, zone);
        boolean isFar = Stream.of(-1, 0, 1).map(date::plusDays).noneMatch(this::hasDay);
        at = at.plusSeconds(direction * (isFar ? 20 * 3600L : 60L));
      }
    }

    /** Tells whether the wall clock reaches or passes one of its times for the first time. */
    private boolean comes(Instant at) {
      ZonedDateTime now = at.atZone(zone);
      LocalDateTime before = LocalDateTime.ofInstant(at.minusSeconds(60), zone);
      return now.equals(now.withEarlierOffsetAtOverlap())
          && Stream.iterate(now.toLocalDateTime(), before::isBefore, wall -> wall.minusMinutes(1))
              .anyMatch(
                  wall ->
                      minute.values.contains(wall.getMinute())
                          && hour.values.contains(wall.getHour())
                          && hasDay(wall.toLocalDate()));
    }

    private boolean hasDay(LocalDate date) {
      int number = date.getDayOfWeek().getValue();
      boolean byWeekday = weekday.values.contains(number) || weekday.values.contains(number % 7);
      boolean byDay = day.values.contains(date.getDayOfMonth());
      boolean needsBoth = day.text.startsWith("*") || weekday.text.startsWith("*");
      return month.values.contains(date.getMonthValue())
          && (needsBoth ? byDay && byWeekday : byDay || byWeekday);
    }

    @Override
    public String toString() {
      return String.join(" ", minute.text, hour.text, day.text, month.text, weekday.text);
    }
  }
}
