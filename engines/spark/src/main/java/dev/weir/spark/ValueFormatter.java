package dev.weir.spark;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.weir.core.Json;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Spells values as text and as JSON as the embedded engine does, since both end up in tables. */
final class ValueFormatter {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);
  private static final Pattern NEEDS_QUOTES =
      Pattern.compile("(?is)|null|\\s.*|.*\\s|.*[\"'(),:=\\[\\]{}].*");
  private static final int DIGITS_OF_DOUBLE = 15;

  private ValueFormatter() {}

  /** Takes a value as {@link SparkValues} gives it. */
  static String text(Object value) {
    if (value instanceof Double number) {
      return Double.isFinite(number)
          ? number(number, -4, 16, "e%+03d")
          : number.isNaN() ? "nan" : number > 0 ? "inf" : "-inf";
    }
    if (value instanceof List<?> list) {
      return list.stream().map(ValueFormatter::member).collect(Collectors.joining(", ", "[", "]"));
    }
    if (value instanceof Map<?, ?> struct) {
      return struct.entrySet().stream()
          .map(entry -> quoted(String.valueOf(entry.getKey())) + ": " + member(entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    if (value instanceof OffsetDateTime time) {
      return TIME.format(time) + "+00";
    }
    return value instanceof LocalDateTime time
        ? TIME.format(time)
        : value instanceof BigDecimal exact ? exact.toPlainString() : value.toString();
  }

  static String json(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(ValueFormatter::json).collect(Collectors.joining(",", "[", "]"));
    }
    if (value instanceof Map<?, ?> struct) {
      return struct.entrySet().stream()
          .map(entry -> Json.compact(text(entry.getKey())) + ":" + json(entry.getValue()))
          .collect(Collectors.joining(",", "{", "}"));
    }
    if (value instanceof BigDecimal exact) {
      return exact.scale() > 0 && exact.precision() <= DIGITS_OF_DOUBLE
          ? json(exact.doubleValue())
          : exact.toPlainString();
    }
    if (value instanceof Double number) {
      return Double.isFinite(number) ? number(number, -6, 21, "e%d") : number.toString();
    }
    return Json.compact(value instanceof java.time.temporal.Temporal ? text(value) : value);
  }

  /** Returns the double that has the same decimal digits as this float. */
  static double byDigits(float value) {
    return Double.parseDouble(NumberOutput.toString(value, true));
  }

  /** Uses the fewest digits that read back, which Java 17's toString does not always do. */
  private static String number(
      double value, int leastPlain, int firstScientific, String exponentFormat) {
    if (value == 0) {
      return Double.toString(value);
    }
    BigDecimal digits = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    return exponent >= leastPlain && exponent < firstScientific
        ? digits.setScale(Math.max(1, digits.scale())).toPlainString()
        : digits.scaleByPowerOfTen(-exponent).toPlainString()
            + String.format(Locale.ROOT, exponentFormat, exponent);
  }

  private static String member(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    String text = text(value);
    return value instanceof List || value instanceof Map || !NEEDS_QUOTES.matcher(text).matches()
        ? text
        : quoted(text);
  }

  private static String quoted(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
