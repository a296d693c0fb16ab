package dev.weir.pipeline.plan.path;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The time that follows a date in a path.
 *
 * @param offset from the date's midnight in UTC
 * @param end the index in the path at which the date and its time end
 */
record TimeOfDay(Duration offset, int end) {
  private static final String END = "(?!\\d)";
  private static final String HALF = "(?:[-_ ]?(?<half>[ap])m(?![a-z]))";

  /** Matches a second date, whose digits would otherwise read as a time shortly after 20:00. */
  private static final Pattern NEXT_DATE =
      Pattern.compile(
          "[-_ ./]20\\d\\d(?:([-_./])[01]\\d\\1[0-3]\\d|[01]\\d[0-3]\\d(?!\\d(?!\\d{3})))");

  /** A bare number of two digits is left alone, because it may as well number a part. */
  private static final List<Pattern> SPELLINGS =
      Stream.of(
              "(?:[-_ t./]| at )?(?<h>\\d\\d?)(?:[-:_.]?(?<m>\\d\\d))??(?:[-:_.]?(?<s>\\d\\d))??"
                  + HALF,
              "(?:[-_ t./]|_t|-t| at )?(?!000\\d(?!\\d))(?<h>\\d\\d|\\d(?=:))(?<gap>[-:_./h]|%3a|)"
                  + "(?<m>\\d\\d)(?:(?:\\k<gap>|m)(?<s>\\d\\d)(?:[.,]?(?<fraction>\\d{1,9}))?)?"
                  + END
                  + "(?:z|(?<zone>\\+\\d\\d(?::?\\d\\d)?|-(?:0[1-9]|1[0-2]):?[03]0)"
                  + END
                  + ")?",
              "[-_ ./]?(?:t|h|hh|hr|hour)[-_=]?(?<h>\\d\\d?)(?:/min(?:ute)?=(?<m>\\d\\d?))?" + END,
              "[-_ ./](?<h>\\d\\d?)(?:h|z)(?![a-z])",
              "/(?<h>\\d\\d)(?=/)",
              "(?<h>\\d\\d)" + END)
          .map(Pattern::compile)
          .toList();

  static TimeOfDay none(int endOfDate) {
    return new TimeOfDay(Duration.ZERO, endOfDate);
  }

  /** The path must be in lower case. */
  static TimeOfDay after(CharSequence path, int endOfDate) {
    if (NEXT_DATE.matcher(path).region(endOfDate, path.length()).lookingAt()) {
      return none(endOfDate);
    }
    for (Pattern spelling : SPELLINGS) {
      Matcher found = spelling.matcher(path).region(endOfDate, path.length());
      if (found.lookingAt()) {
        try {
          return new TimeOfDay(offset(found), found.end());
        } catch (DateTimeException otherDigits) {
          // These digits spell no time, so the next spelling is tried.
        }
      }
    }
    return none(endOfDate);
  }

  private static Duration offset(Matcher found) {
    int hour = Integer.parseInt(found.group("h"));
    String half = group(found, "half");
    LocalTime time =
        LocalTime.of(
            half.isEmpty() ? hour : hour % 12 + (half.equals("p") ? 12 : 0),
            Integer.parseInt("0" + group(found, "m")),
            Integer.parseInt("0" + group(found, "s")),
            nanos(group(found, "fraction")));
    String zone = group(found, "zone");
    return Duration.ofNanos(time.toNanoOfDay())
        .minusSeconds(zone.isEmpty() ? 0 : ZoneOffset.of(zone).getTotalSeconds());
  }

  static int nanos(String fraction) {
    return Integer.parseInt((fraction + "000000000").substring(0, 9));
  }

  private static String group(Matcher found, String name) {
    return found.pattern().pattern().contains("(?<" + name + ">")
        ? Objects.requireNonNullElse(found.group(name), "")
        : "";
  }
}
