package dev.weir.core.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the numbers and lengths of time that settings spell. */
final class Quantities {
  private static final Pattern DURATION = Pattern.compile("([0-9]{1,9}) ?(ms|s|m|h|d)");
  private static final int MAX_EXPONENT = 400;

  private Quantities() {}

  static Optional<BigDecimal> number(String text) {
    try {
      // An enormous exponent would cost minutes to expand.
      return Optional.of(new BigDecimal(text))
          .filter(number -> Math.abs(number.scale()) < MAX_EXPONENT);
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  /** Reads infinity as Python's JSON and YAML spell it. */
  static Optional<Double> infinity(String text) {
    return text.length() < 10 && text.toLowerCase(Locale.ROOT).matches("[+-]?(?:infinity|\\.inf)")
        ? Optional.of(text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY)
        : Optional.empty();
  }

  /** Reads a whole number from 0 up. */
  static Optional<Long> count(String text) {
    return number(text)
        .filter(
            number ->
                number.signum() >= 0
                    && number.compareTo(BigDecimal.valueOf(number.longValue())) == 0)
        .map(BigDecimal::longValue);
  }

  static Optional<Duration> duration(String text) {
    Matcher parts = DURATION.matcher(text.equals("0") ? "0s" : text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    ChronoUnit unit =
        switch (parts.group(2)) {
          case "ms" -> ChronoUnit.MILLIS;
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          case "h" -> ChronoUnit.HOURS;
          default -> ChronoUnit.DAYS;
        };
    return Optional.of(Duration.of(Long.parseLong(parts.group(1)), unit));
  }
}
