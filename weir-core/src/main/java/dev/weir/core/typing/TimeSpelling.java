package dev.weir.core.typing;

import dev.weir.core.Lists;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TimePattern;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one way of writing dates and times.
 *
 * @param patterns the forms that may occur together in one column; none for ISO 8601
 */
record TimeSpelling(String label, List<TimePattern> patterns) implements Spelling {
  static final TimeSpelling ISO = new TimeSpelling("yyyy-MM-dd", List.of());

  static final String ISO_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}";
  private static final String MINUTES = "[ T](?:[01]?[0-9]|2[0-3]):[0-5][0-9]";
  private static final String SECONDS = ":[0-5][0-9](?:[.][0-9]{1,6}0*)?";
  static final String ISO_LOCAL = ISO_DATE + "(?:" + MINUTES + "(?:" + SECONDS + ")?)?";
  static final String ISO_ZONED =
      ISO_DATE + MINUTES + SECONDS + "(?:Z| UTC| ?[+-][0-9]{2}(?::?[0-9]{2})?)";
  private static final String UTC_MIDNIGHT = "[ T]00:00:00(?:[.]0+)?(?:Z| UTC| ?[+]00(?::?00)?)$";

  private static final List<String> TIMES =
      List.of("", " HH:mm:ss", " HH:mm", " HH:mm:ss.SSS", " hh:mm:ss a", " hh:mm a");

  static List<TimeSpelling> candidates() {
    return Known.ALL;
  }

  static TimeSpelling declared(String pattern, Type type) {
    TimePattern parsed = TimePattern.of(pattern);
    if (parsed.has(TimePattern.Unit.OFFSET) && !type.equals(Type.TIMESTAMPTZ)) {
      throw new IllegalArgumentException(
          "a " + type + " would lose the offset; declare timestamptz");
    }
    return hasTime(parsed) ? new TimeSpelling(pattern, List.of(parsed)) : withAnyTime(pattern);
  }

  private static TimeSpelling withAnyTime(String date) {
    return new TimeSpelling(date, Lists.map(TIMES, time -> TimePattern.of(date + time)));
  }

  @Override
  public @Nullable Convention convention() {
    return switch (label) {
      case "dd/MM/yyyy", "dd-MM-yyyy" -> Convention.DAY_FIRST;
      case "MM/dd/yyyy", "MM-dd-yyyy" -> Convention.MONTH_FIRST;
      default -> null;
    };
  }

  @Override
  public List<Spelling> remembered() {
    // M/d/yy HH:mm shows the same habit as MM/dd/yyyy.
    String date = label.replaceFirst("^([dM])\\1?([/-])([dM])\\3?\\2(?:yy)+.*", "$1$1$2$3$3$2yyyy");
    return SpellingMemory.named(date).stream().toList();
  }

  @Override
  public boolean isPlain() {
    return patterns.isEmpty();
  }

  @Override
  public boolean suits(Type type) {
    return type.isTime()
        && (type.equals(Type.TIMESTAMPTZ)
            || patterns.stream().noneMatch(one -> one.has(TimePattern.Unit.OFFSET)));
  }

  @Override
  public Expr fits(Expr text) {
    return text.fullMatch(
        isPlain() ? ISO_LOCAL + "|" + ISO_ZONED : Lists.join("|", patterns, TimePattern::regex));
  }

  @Override
  public Expr value(Expr text, Type type, ValueAdjustment adjustment) {
    Expr time =
        !isPlain()
            ? patterned(text)
            : iso(type.equals(Type.DATE) ? text.without(UTC_MIDNIGHT) : text, type);
    // A date may come with a time only if that is midnight.
    return type.equals(Type.DATE)
        ? time.cast(type).onlyIf(time.cast(type).eq(time))
        : time.cast(type);
  }

  @Override
  public Optional<Expr> usualValue(Expr text, Type type) {
    return Lists.find(patterns, pattern -> hasTime(pattern) != type.equals(Type.DATE))
        .map(pattern -> parsed(text, pattern, Sql.NULL).cast(type));
  }

  private static boolean hasTime(TimePattern pattern) {
    return pattern.has(TimePattern.Unit.HOUR, TimePattern.Unit.HALF_DAY_HOUR);
  }

  private static Expr parsed(Expr text, TimePattern pattern, Expr otherwise) {
    return Sql.ifElse(
        text.fullMatch(pattern.regex()),
        Sql.call(Fn.PARSE_TIME, text, Sql.literal(pattern)),
        otherwise);
  }

  private static Expr iso(Expr text, Type type) {
    boolean zoned = type.equals(Type.TIMESTAMPTZ);
    Expr valid =
        Sql.and(text.fullMatch(zoned ? ISO_ZONED : ISO_LOCAL), text.gt(Sql.literal("0001")));
    return (zoned ? joinZone(text).cast(type) : text.cast(Type.TIMESTAMP)).onlyIf(valid);
  }

  private static Expr joinZone(Expr text) {
    Expr joined = text.replace(" UTC", "Z");
    for (String sign : List.of("+", "-")) {
      joined = joined.replace(" " + sign, sign);
    }
    return joined;
  }

  private Expr patterned(Expr text) {
    Expr time = Sql.NULL;
    for (int i = patterns.size() - 1; i >= 0; i--) {
      time = parsed(text, patterns.get(i), time);
    }
    return time;
  }

  @Override
  public String expectation(Type type) {
    if (!isPlain()) {
      return "a " + type + " written as " + label;
    }
    return type.equals(Type.DATE)
        ? "a date (a real day, written as 2026-01-31 or as `parse` says)"
        : type.equals(Type.TIMESTAMP)
            ? "a timestamp (a real time with no zone, written as 2026-01-31 23:59:00 or as `parse`"
                + " says)"
            : "a timestamptz (a real time with its offset, written as 2026-01-31 23:59:00+03:00)";
  }

  private static final class Known {
    // Years of two digits, and months first between points, are never guessed.
    static final List<TimeSpelling> ALL =
        Sql.concat(
            List.of(ISO),
            Stream.of(
                    "dd.MM.yyyy",
                    "dd/MM/yyyy",
                    "MM/dd/yyyy",
                    "dd-MM-yyyy",
                    "MM-dd-yyyy",
                    "yyyy/MM/dd",
                    "yyyy.MM.dd",
                    "yyyy-M-d",
                    "yyyyMMdd",
                    "dd-MMM-yyyy",
                    "dd MMM yyyy",
                    "dd MMMM yyyy",
                    "MMM dd, yyyy",
                    "MMM dd yyyy",
                    "MMMM dd, yyyy")
                .map(TimeSpelling::withAnyTime)
                .toList());
  }
}
