package dev.weir.core.typing;

import dev.weir.core.Lists;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TimePattern;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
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
  private static final String SECONDS = ":[0-5][0-9](?:[.][0-9]+)?";
  private static final String BEYOND_MICROS = ".*[.][0-9]{6}0*[1-9].*";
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
    return type.isTime() && (type.equals(Type.TIMESTAMPTZ) || hasLocalTimes());
  }

  @Override
  public Expr fits(Expr text) {
    return text.fullMatch(
        isPlain() ? ISO_LOCAL + "|" + ISO_ZONED : Lists.join("|", patterns, TimePattern::regex));
  }

  @Override
  public boolean hasLocalTimes() {
    return patterns.stream().noneMatch(one -> one.has(TimePattern.Unit.OFFSET));
  }

  @Override
  public Expr value(Expr text, Type type, ValueAdjustment adjustment) {
    ValueAdjustment own = adjustment.forType(type);
    Expr time =
        !isPlain()
            ? byPattern(text, pattern -> parsed(text, pattern, own))
            : iso(type.equals(Type.DATE) ? text.without(UTC_MIDNIGHT) : text, type, own);
    // A date may come with a time only if that is midnight.
    return type.equals(Type.DATE)
        ? time.cast(type).onlyIf(time.cast(type).eq(time))
        : time.cast(type);
  }

  @Override
  public Expr objection(Expr text, Type type, ValueAdjustment adjustment) {
    if (adjustment.forType(type).zone() == null || !hasLocalTimes()) {
      return Sql.NULL;
    }
    return isPlain()
        ? AdjustedTime.objection(text, null, adjustment)
        : byPattern(text, pattern -> AdjustedTime.objection(text, pattern, adjustment));
  }

  @Override
  public Optional<Expr> usualValue(Expr text, Type type) {
    return Lists.find(patterns, pattern -> hasTime(pattern) != type.equals(Type.DATE))
        .map(pattern -> byEngine(text, pattern).onlyIf(text.fullMatch(pattern.regex())).cast(type));
  }

  private static boolean hasTime(TimePattern pattern) {
    return pattern.has(TimePattern.Unit.HOUR, TimePattern.Unit.HALF_DAY_HOUR);
  }

  private static Expr byEngine(Expr text, TimePattern pattern) {
    return Sql.call(Fn.PARSE_TIME, text, Sql.literal(pattern));
  }

  private static Expr parsed(Expr text, TimePattern pattern, ValueAdjustment adjustment) {
    boolean hasOffset = pattern.has(TimePattern.Unit.OFFSET);
    if (adjustment.zone() != null && !hasOffset) {
      return AdjustedTime.value(text, pattern, Type.TIMESTAMPTZ, adjustment);
    }
    // Engines read no more than six decimals.
    Type own = hasOffset ? Type.TIMESTAMPTZ : Type.TIMESTAMP;
    return pattern.has(TimePattern.Unit.FRACTION)
        ? Sql.ifElse(
            text.fullMatch(".*[0-9]{7}.*"),
            AdjustedTime.value(text, pattern, own, adjustment),
            byEngine(text, pattern))
        : byEngine(text, pattern);
  }

  private static Expr iso(Expr text, Type type, ValueAdjustment adjustment) {
    boolean zoned = type.equals(Type.TIMESTAMPTZ);
    Expr fits = text.fullMatch(zoned ? ISO_ZONED : ISO_LOCAL);
    Expr valid =
        Sql.and(fits, Sql.not(text.fullMatch(BEYOND_MICROS)), text.gt(Sql.literal("0001")));
    Expr exact = (zoned ? joinZone(text).cast(type) : text.cast(Type.TIMESTAMP)).onlyIf(valid);
    if (adjustment.equals(ValueAdjustment.NONE)) {
      return exact;
    }
    Expr adjustable = adjustment.zone() == null ? fits : ISO.fits(text);
    return exact.orElse(AdjustedTime.value(text.onlyIf(adjustable), null, type, adjustment));
  }

  private static Expr joinZone(Expr text) {
    Expr joined = text.replace(" UTC", "Z");
    for (String sign : List.of("+", "-")) {
      joined = joined.replace(" " + sign, sign);
    }
    return joined;
  }

  /** Gives what the pattern that the text matches makes of it. */
  private Expr byPattern(Expr text, Function<TimePattern, Expr> result) {
    Expr chosen = Sql.NULL;
    for (int i = patterns.size() - 1; i >= 0; i--) {
      chosen =
          Sql.ifElse(
              text.fullMatch(patterns.get(i).regex()), result.apply(patterns.get(i)), chosen);
    }
    return chosen;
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
            : "a timestamptz (a real time with its offset, written as 2026-01-31 23:59:00+03:00, or"
                + " in the column's `zone`)";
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
