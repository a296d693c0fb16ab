package dev.weir.core.due;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.config.YamlParser;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
  private static final Schedule WEEKDAYS = schedule("{cron: '0 7 * * 1-5'}");

  private static Schedule schedule(String yaml) {
    return Schedule.read(YamlParser.parse(yaml, "orders.yml"));
  }

  private static Instant march(String dayAndTime) {
    return Instant.parse("2026-03-" + dayAndTime + ":00Z");
  }

  private static Instant nextDue(Schedule schedule, List<Instant> times) {
    return schedule.nextDue(Lists.map(times, time -> new Schedule.Receipt(time, time)));
  }

  /** The 2nd is a Monday. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          in time                 | 02T06:50                            | 03T07:00
          on the dot              | 02T06:50 03T07:00                   | 04T07:00
          late                    | 02T06:50 03T09:00                   | 04T07:00
          very late               | 02T06:50 03T23:00                   | 04T07:00
          late again and again    | 02T06:50 03T15:00 04T15:00 05T15:00 | 06T07:00
          a backlog               | 02T06:50 04T15:00 04T16:00          | 05T07:00
          a straggler             | 02T06:50 02T09:00                   | 03T07:00
          in time after a gap     | 02T06:50 05T06:50                   | 06T07:00
          before the weekend      | 06T06:50                            | 09T07:00
          late into the weekend   | 05T06:50 08T20:00                   | 09T07:00
          the evening before      | 02T22:00 03T22:00                   | 05T07:00
          evenings, with a gap    | 02T22:00 04T22:00                   | 06T07:00
          Friday night for Monday | 05T22:00 06T22:00                   | 10T07:00
          the first, at three     | 02T15:00                            | 03T07:00
          always at three         | 02T15:00 03T15:00                   | 05T07:00
          """)
  void aDeliveryCountsForOneDeadline(String what, String times, String due) {
    List<Instant> came = Lists.map(List.of(times.split(" ")), ScheduleTest::march);
    assertThat(nextDue(WEEKDAYS, came)).as(what).isEqualTo(march(due));
  }

  @Test
  void anIntervalRunsFromTheLastDelivery() {
    Schedule daily = schedule("{every: 1d}");
    assertThat(daily.firstDue(march("02T09:00"))).isEqualTo(march("03T09:00"));
    assertThat(nextDue(daily, List.of(march("02T06:00"), march("06T08:30"))))
        .isEqualTo(march("07T08:30"));
  }

  /** The sender has a usual time, and knows for which deadline each of its files is meant. */
  @Property(seed = "3", tries = 40)
  void theNextDeadlineFollowsTheOneThatTheSenderMeant(@ForAll long seed) {
    Random random = new Random(seed);
    String cron =
        List.of("0 7 * * 1-5", "30 2 * * *", "0 * * * *", "0 0 5 * *").get(random.nextInt(4));
    Schedule schedule = schedule("{cron: '" + cron + "', zone: Europe/Berlin}");
    Instant deadline =
        schedule.firstDue(march("20T00:00").plus(Duration.ofHours(random.nextInt(240))));
    Duration percent = schedule.spacing(deadline).dividedBy(100);
    int usual = random.nextInt(35);
    List<Instant> came = new ArrayList<>();
    for (int i = 0; i < 12; i++, deadline = schedule.firstDue(deadline)) {
      int fate = i == 0 ? 0 : random.nextInt(4);
      if (fate < 3) {
        int offset = fate < 2 ? -usual - random.nextInt(10) : random.nextInt(1, 65 - usual - 10);
        came.add(deadline.plus(percent.multipliedBy(offset)));
        assertThat(nextDue(schedule, came))
            .as("%s after %s", cron, came)
            .isEqualTo(schedule.firstDue(deadline));
      }
    }
  }

  @Property(seed = "4", tries = 30)
  void anyDeliveryEndsLatenessAndExcusesOneDeadlineAtMost(@ForAll long seed) {
    Random random = new Random(seed);
    List<Instant> came = new ArrayList<>();
    Instant now = march("01T00:00");
    Instant due = now;
    for (int i = 0; i < 8; i++) {
      now = now.plusSeconds(random.nextInt(1, 200_000));
      came.add(now);
      Instant next = WEEKDAYS.firstDue(now);
      Instant before = due;
      due = nextDue(WEEKDAYS, came);
      assertThat(due).isIn(next, WEEKDAYS.firstDue(next)).isAfterOrEqualTo(before);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1d                                  | expected {every: 1d} or
          {}                                  | exactly one of
          {every: 1d, cron: '@daily'}         | exactly one of
          {evry: 1d}                          | Did you mean 'every'
          {every: 0}                          | from 1s to
          {every: daily}                      | a length of time
          {every: 999999999d}                 | from 1s to
          {every: 1d, zone: UTC}              | no effect
          {cron: '0 0 7 * * *'}               | five fields
          {cron: '0 24 * * *'}                | hour 0-23
          {cron: '0 7 * * 6-1'}               | five fields
          {cron: '0 7 * * foo'}               | five fields
          {cron: '*/0 7 * * *'}               | five fields
          {cron: '@reboot'}                   | five fields
          {cron: ''}                          | five fields
          {cron: '0 7 30 2 *'}                | never comes
          {cron: '0 7 * * *', zone: Berlin}   | Did you mean 'Europe/Berlin'
          """)
  void refusesAWrongScheduleAtItsLine(String yaml, String message) {
    assertThatThrownBy(() -> schedule("\n" + yaml))
        .isInstanceOf(WeirException.class)
        .hasMessageContainingAll("orders.yml:2", message);
  }
}
