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
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;

/** Reads the values that a contract gives as values of a column's type. */
public final class Literals {
  private Literals() {}

  /** Converts the value so that it compares with the type. A number stays exact, as written. */
  public static Optional<Object> as(Node value, Type type) {
    if (value.isNull() || type.isNested()) {
      return Optional.empty();
    }
    if (type.isNumber()) {
      return type.isFloating()
          ? value.asDouble().map(Object.class::cast)
          : value.asNumber().map(Object.class::cast);
    }
    if (type.isTime()) {
      return time(value.text())
          .map(time -> type.equals(Type.TIMESTAMPTZ) ? time : time.toLocalDateTime());
    }
    if (type.equals(Type.BOOLEAN)) {
      return value.text().matches("(?i)true|false|[01](\\.0+)?")
          ? Optional.of(value.text().matches("(?i)true|1.*"))
          : Optional.empty();
    }
    return Optional.of(value.text());
  }

  /** Converts as {@link #as} does, or throws an error that says what does not fit. */
  public static Object require(Node value, Operand column) {
    Object typed = as(value, column.type()).orElse(null);
    if (typed == null) {
      String target = column.name() + ", which is " + column.type();
      throw WeirException.badData("'" + value + "' cannot be compared with " + target + ".");
    }
    return typed;
  }

  /**
   * Tells whether listed values can only mean a column's delivered text, as {@code 01.03.2026} or
   * {@code yes} do, whatever type is inferred from that text.
   */
  public static boolean areOnlyText(List<Node> values) {
    boolean hasOtherSpelling = false;
    for (Node value : values) {
      if (!value.isNull() && value.kind() != Node.Kind.TEXT) {
        return false;
      }
      hasOtherSpelling = hasOtherSpelling || (!value.isNull() && !isPlainValue(value));
    }
    return hasOtherSpelling;
  }

  private static boolean isPlainValue(Node value) {
    String text = value.text();
    return text.equalsIgnoreCase("true")
        || text.equalsIgnoreCase("false")
        || (!text.isEmpty()
            && !Character.isLetter(text.charAt(0))
            && (value.asNumber().isPresent() || time(text).isPresent()));
  }

  /** Parses an ISO 8601 date or time, and moves it to UTC. */
  public static Optional<OffsetDateTime> time(String text) {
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

  /** Makes a literal of a value from {@link #as}, unless it has more digits than the type. */
  static Optional<Expr> member(Object value, Type type) {
    if (!(value instanceof BigDecimal number)) {
      return Optional.of(literal(value, type));
    }
    return number.stripTrailingZeros().scale() <= type.scale() && isWithin(number, type)
        ? Optional.of(literal(number.setScale(type.scale(), RoundingMode.UNNECESSARY), type))
        : Optional.empty();
  }

  /** Compares a column with a value of any size and precision exactly, by LT, LE, GT or GE. */
  public static Expr compare(Operand column, Fn comparison, Node value) {
    Object bound = require(value, column);
    if (!(bound instanceof BigDecimal number)) {
      return Sql.call(comparison, column.value(), literal(bound, column.type()));
    }
    boolean upward = comparison == Fn.GE || comparison == Fn.GT;
    // The bound is rounded to the column's scale, so that no engine has to widen either side.
    BigDecimal rounded =
        number.setScale(
            column.type().scale(),
            comparison == Fn.GE || comparison == Fn.LT ? RoundingMode.CEILING : RoundingMode.FLOOR);
    return isWithin(rounded, column.type())
        ? Sql.call(comparison, column.value(), Sql.literal(rounded))
        : Sql.literal(upward == (number.signum() < 0)).onlyIf(column.value().isNotNull());
  }

  /** As a double, a float's 0.1 would be 0.10000000149 and miss the bound 0.1. */
  private static Expr literal(Object value, Type type) {
    return type.kind() == Type.Kind.FLOAT
            && value instanceof Double number
            && Float.isFinite(number.floatValue())
        ? Sql.literal(value).cast(type)
        : Sql.literal(value);
  }

  private static boolean isWithin(BigDecimal number, Type type) {
    int wholeDigits =
        type.isInteger()
            ? String.valueOf(Long.MAX_VALUE).length()
            : type.precision() - type.scale();
    return number.abs().compareTo(BigDecimal.ONE.movePointRight(wholeDigits)) < 0;
  }
}
