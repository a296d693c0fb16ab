package dev.weir.core.check;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reads the values that a contract gives as a column's type, and compares measured values. */
public final class Values {
  private Values() {}

  /**
   * The value as something that compares with the type: a number stays exact, as it was written.
   */
  public static Optional<Object> as(Node value, Type type) {
    if (type.isNumber()) {
      return type.isFloating()
          ? value.asNumber().map(BigDecimal::doubleValue)
          : value.asNumber().map(Object.class::cast);
    }
    if (type.isTime()) {
      return time(value.text())
          .map(time -> type.equals(Type.TIMESTAMPTZ) ? time : time.toLocalDateTime());
    }
    if (type.equals(Type.BOOLEAN)) {
      return value.kind() == Node.Kind.BOOLEAN ? Optional.of(value.bool()) : Optional.empty();
    }
    return type.isNested() ? Optional.empty() : Optional.of(value.text());
  }

  /** As {@link #as}, or an error that says what does not fit. */
  public static Object require(Node value, Operand column) {
    return as(value, column.type())
        .orElseThrow(
            () ->
                WeirException.badData(
                    "'"
                        + value
                        + "' cannot be compared with "
                        + column.name()
                        + ", which is "
                        + column.type()
                        + "."));
  }

  /** An ISO 8601 date or time, in UTC. */
  static Optional<OffsetDateTime> time(String text) {
    try {
      if (text.length() <= "yyyy-MM-dd".length()) {
        return Optional.of(LocalDate.parse(text).atStartOfDay().atOffset(ZoneOffset.UTC));
      }
      var parsed =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
      return Optional.of(
          parsed instanceof OffsetDateTime zoned
              ? zoned.withOffsetSameInstant(ZoneOffset.UTC)
              : ((LocalDateTime) parsed).atOffset(ZoneOffset.UTC));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** Literals for the members that the column could hold. Null and all others have no effect. */
  public static List<Expr> members(List<Node> values, Operand column) {
    Type type = column.type();
    return values.stream()
        .filter(value -> !value.isNull())
        .map(value -> require(value, column))
        .filter(
            value ->
                !(value instanceof BigDecimal number)
                    || (number.stripTrailingZeros().scale() <= type.scale()
                        && isWithin(number, type)))
        .map(
            value ->
                Sql.literal(
                    value instanceof BigDecimal number
                        ? number.setScale(type.scale(), RoundingMode.UNNECESSARY)
                        : value))
        .distinct()
        .toList();
  }

  /** Compares a column with a value exactly, whatever the value's size and precision. */
  public static Expr compare(Operand column, Fn comparison, Node value) {
    Object bound = require(value, column);
    if (!(bound instanceof BigDecimal number)) {
      return Sql.call(comparison, column.value(), Sql.literal(bound));
    }
    boolean upward = comparison == Fn.GE || comparison == Fn.GT;
    // Rounded to the column's scale, so that no engine has to widen either side.
    BigDecimal rounded =
        number.setScale(
            column.type().scale(),
            comparison == Fn.GE || comparison == Fn.LT ? RoundingMode.CEILING : RoundingMode.FLOOR);
    return isWithin(rounded, column.type())
        ? Sql.call(comparison, column.value(), Sql.literal(rounded))
        : Sql.literal(upward == (number.signum() < 0));
  }

  private static boolean isWithin(BigDecimal number, Type type) {
    int wholeDigits =
        type.isInteger()
            ? String.valueOf(Long.MAX_VALUE).length()
            : type.precision() - type.scale();
    return number.abs().compareTo(BigDecimal.ONE.movePointRight(wholeDigits)) < 0;
  }

  /** Orders two values of one family: numbers, times, booleans, or text by code point. */
  public static int compare(Object a, Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      // Adding zero makes -0.0 equal 0.0.
      return x instanceof Double || y instanceof Double
          ? Double.compare(x.doubleValue() + 0.0, y.doubleValue() + 0.0)
          : decimal(x).compareTo(decimal(y));
    }
    if (a instanceof java.time.temporal.Temporal) {
      return instant(a).compareTo(instant(b));
    }
    return Arrays.compare(a.toString().codePoints().toArray(), b.toString().codePoints().toArray());
  }

  public static BigDecimal decimal(Number number) {
    return number instanceof BigDecimal exact ? exact : new BigDecimal(number.toString());
  }

  /** A date, or a time with or without a zone, taken in UTC. */
  public static Instant instant(Object time) {
    if (time instanceof OffsetDateTime zoned) {
      return zoned.toInstant();
    }
    return (time instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) time)
        .toInstant(ZoneOffset.UTC);
  }
}
