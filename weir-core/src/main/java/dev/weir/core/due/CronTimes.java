package dev.weir.core.due;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.weir.core.config.Node;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The moments of a cron expression in a zone, as crontab(5) defines them. The library sees only
 * times on the wall clock, because it skips and repeats moments when the clocks change.
 */
final class CronTimes {
  private static final int LONGEST = 400;
  private static final int FIELDS = 5;
  private static final Map<String, String> NICKNAMES =
      Map.of(
          "@hourly", "0 * * * *",
          "@daily", "0 0 * * *",
          "@midnight", "0 0 * * *",
          "@weekly", "0 0 * * 0",
          "@monthly", "0 0 1 * *",
          "@yearly", "0 0 1 1 *",
          "@annually", "0 0 1 1 *");

  private final String expression;
  private final ZoneId zone;
  private final ExecutionTime times;

  /** Matches the midnight of each day on which {@link #times} count. */
  private final ExecutionTime days;

  private CronTimes(String expression, ZoneId zone, List<String> fields) {
    this.expression = expression;
    this.zone = zone;
    // The library reads SUN as 7, which cannot begin a range.
    String weekdays = fields.get(4).replace("sun-", "0-").replace("0-sun", "0");
    // Either field may match a day, unless one begins with *. The library misses that in */2.
    boolean needsBoth = fields.get(2).startsWith("*") || weekdays.startsWith("*");
    this.times = parse(String.join(" ", fields.subList(0, 4)) + " " + (needsBoth ? "*" : weekdays));
    this.days = parse("0 0 * * " + (needsBoth ? weekdays : "*"));
  }

  private static ExecutionTime parse(String fields) {
    CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    return ExecutionTime.forCron(parser.parse(fields));
  }

  static CronTimes read(Node cron, ZoneId zone) {
    String text = cron.text().strip();
    if (text.length() > LONGEST) {
      throw cron.error("a cron expression may have %s characters at most.", LONGEST);
    }
    String lower = text.toLowerCase(Locale.ROOT);
    List<String> fields = List.of(NICKNAMES.getOrDefault(lower, lower).split("\\s+", -1));
    String form =
        "five fields (minute 0-59, hour 0-23, day 1-31, month 1-12 or jan-dec, weekday 0-7 or"
            + " sun-sat) such as '0 7 * * 1-5', or a nickname such as '@daily'";
    // The library passes over some stray signs, and would then keep another schedule.
    String item = "(\\*|(\\d{1,2}|[a-z]{3})(-(\\d{1,2}|[a-z]{3}))?)(/\\d{1,2})?";
    if (fields.size() != FIELDS
        || !fields.stream().allMatch(field -> field.matches(item + "(," + item + ")*"))) {
      throw cron.expected(form);
    }
    CronTimes read;
    try {
      read = new CronTimes(text, zone, fields);
    } catch (IllegalArgumentException outOfRange) {
      throw cron.expected(form);
    }
    if (read.times.nextExecution(Instant.EPOCH.atZone(ZoneOffset.UTC)).isEmpty()) {
      throw cron.error("'%s' never comes, because its months have no such day.", text);
    }
    return read;
  }

  String expression() {
    return expression;
  }

  ZoneId zone() {
    return zone;
  }

  /** Returns its first moment after this one. */
  Instant after(Instant moment) {
    ZonedDateTime wall = onWall(moment);
    while (true) {
      wall = times.nextExecution(wall).orElseThrow();
      if (!days.isMatch(midnight(wall))) {
        wall = midnight(wall).plusDays(1).minusMinutes(1);
      } else if (momentOf(wall).isAfter(moment)) {
        return momentOf(wall);
      }
    }
  }

  /** Returns its last moment before this one. */
  Instant before(Instant moment) {
    ZonedDateTime wall = onWall(moment).plusMinutes(1);
    ZoneOffsetTransition change = zone.getRules().getTransition(onWall(moment).toLocalDateTime());
    if (change != null) {
      // In a repeated hour, later times on the wall may have passed already.
      wall = change.getDateTimeBefore().atZone(ZoneOffset.UTC);
    }
    while (true) {
      wall = times.lastExecution(wall).orElseThrow();
      if (!days.isMatch(midnight(wall))) {
        wall = midnight(wall);
      } else if (momentOf(wall).isBefore(moment)) {
        return momentOf(wall);
      }
    }
  }

  private static ZonedDateTime midnight(ZonedDateTime wall) {
    return wall.truncatedTo(ChronoUnit.DAYS);
  }

  private ZonedDateTime onWall(Instant moment) {
    return moment.atZone(zone).withZoneSameLocal(ZoneOffset.UTC).truncatedTo(ChronoUnit.MINUTES);
  }

  /** A time that the clocks skip comes when they jump, and one that they repeat comes once. */
  private Instant momentOf(ZonedDateTime wall) {
    ZoneOffsetTransition change = zone.getRules().getTransition(wall.toLocalDateTime());
    return change != null && change.isGap()
        ? change.getInstant()
        : wall.toLocalDateTime().atZone(zone).toInstant();
  }
}
