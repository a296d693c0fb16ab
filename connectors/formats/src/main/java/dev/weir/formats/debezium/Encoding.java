package dev.weir.formats.debezium;

import dev.weir.core.Names;
import dev.weir.core.sql.Type;
import dev.weir.formats.typed.UnfitValueException;
import dev.weir.formats.typed.ValueTexts;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says how Debezium has written a column's values, and decodes them.
 *
 * @param scale that of a {@link Kind#DECIMAL}
 */
record Encoding(Kind kind, int scale) implements Serializable {
  static final Encoding UNKNOWN = new Encoding(Kind.UNKNOWN, 0);

  private static final Pattern WHOLE = Pattern.compile("-?[0-9]{1,19}");
  private static final Pattern BASE64 =
      Pattern.compile("(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?");
  private static final Pattern ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");
  private static final int MOST_SCALE = 16_383;

  enum Kind {
    /** No schema tells. */
    UNKNOWN,
    PLAIN,
    DECIMAL,
    /** A scale and digits, which are in base 64. */
    VARIABLE_DECIMAL,
    /** The same, with digits that were bytes in their file or message. */
    BINARY_VARIABLE_DECIMAL,
    DAYS,
    MILLIS,
    MICROS,
    NANOS,
    MILLIS_OF_DAY,
    MICROS_OF_DAY,
    NANOS_OF_DAY
  }

  static Encoding of(Kind kind) {
    return new Encoding(kind, 0);
  }

  /** Tells whether a column of this type could not take the values as they are. */
  boolean isNeededFor(Type type) {
    return switch (kind) {
      case DAYS, MILLIS, MICROS, NANOS -> type.isTime();
      case DECIMAL, VARIABLE_DECIMAL, BINARY_VARIABLE_DECIMAL -> type.isNumber();
      default -> false;
    };
  }

  /**
   * Returns a value as JSON or ISO 8601 would have it.
   *
   * @throws UnfitValueException if the column might take it for another value
   */
  @Nullable Object decode(@Nullable Object value, EventTable.Column column) {
    Type type = column.type();
    if (value instanceof List<?> items) {

      return items.stream().map(item -> decode(item, column.element())).toList();
    }
    if (value == null) {
      return null;
    }
    return switch (kind) {
      case UNKNOWN, PLAIN ->
          type == null || column.parse() != null ? value : undescribed(value, type);
      case DECIMAL -> value instanceof String text ? decimal(base64(text), scale) : value;
      case VARIABLE_DECIMAL, BINARY_VARIABLE_DECIMAL ->
          type != null && type.kind() == Type.Kind.STRUCT ? value : variableDecimal(value);
      case DAYS, MILLIS, MICROS, NANOS -> time(value, column);
      case MILLIS_OF_DAY, MICROS_OF_DAY, NANOS_OF_DAY ->
          isWhole(value) && (type == null || type.isText()) ? timeOfDay(value) : value;
    };
  }

  private Object undescribed(Object value, Type type) {
    if (type.isTime() && isWhole(value)) {
      throw new UnfitValueException(
          "a number for a "
              + type
              + ", and no schema gives its unit (give the column parse: "
              + (type.equals(Type.DATE)
                  ? "epoch_days"
                  : "epoch_millis, epoch_micros or epoch_nanos")
              + ")");
    }
    if (type.isNumber() && value instanceof Map<?, ?>) {
      return variableDecimal(value);
    }
    // Digits such as 1234 are base 64 too.
    if (kind == Kind.UNKNOWN
        && type.isNumber()
        && value instanceof String text
        && !text.isEmpty()
        && BASE64.matcher(text).matches()) {
      throw new UnfitValueException(
          "what may be a decimal in base 64, and no schema gives its scale (set the connector's"
              + " decimal.handling.mode to string, or send schemas; if it is string already, give"
              + " the column parse: 1234.56)");
    }
    return value;
  }

  /** These counts stand for a local time. It is taken to be in UTC unless the column has a zone. */
  private Object time(Object value, EventTable.Column column) {
    Type type = column.type();
    String parse = column.parse();
    String offset = Type.TIMESTAMPTZ.equals(type) && !column.hasZone() ? "Z" : "";
    if (!isWhole(value)) {
      // Its file or message gave it a type. Connect's milliseconds only seem to be in UTC.
      boolean isLocal = Type.TIMESTAMP.equals(type) || (column.hasZone() && kind == Kind.MILLIS);
      if (!(value instanceof String text)) {
        return value;
      }
      boolean lacksOffset = text.matches("[-0-9]+ [:.0-9]+");
      return isLocal ? text.replaceFirst("[+]00$", "") : lacksOffset ? text + offset : text;
    }
    String unit = "epoch_" + Names.of(kind);
    if (parse != null && parse.startsWith("epoch_") && !parse.contains(unit)) {
      throw new UnfitValueException(
          "a time in " + unit + " by its schema, which is not what 'parse' says");
    }
    if (type != null && (type.isNumber() || (parse != null && parse.contains(unit)))) {
      return value;
    }
    long count = whole(value);
    long perDay = kind == Kind.DAYS ? 1 : Duration.ofDays(1).toNanos() / nanosEach();
    String date = ValueTexts.date(Math.floorDiv(count, perDay));
    long nanos = Math.floorMod(count, perDay) * nanosEach();
    boolean isDate =
        (type == null || type.isText())
            ? kind == Kind.DAYS
            : (type.equals(Type.DATE) && nanos == 0);
    return isDate ? date : date + "T" + ValueTexts.timeOfDay(nanos) + offset;
  }

  private String timeOfDay(Object value) {
    // The count is clamped, so that a wild one cannot overflow into the day.
    long most = Duration.ofDays(1).toNanos() / nanosEach();
    return ValueTexts.timeOfDay(Math.max(-1, Math.min(whole(value), most)) * nanosEach());
  }

  private long nanosEach() {
    return switch (kind) {
      case MILLIS, MILLIS_OF_DAY -> 1_000_000;
      case MICROS, MICROS_OF_DAY -> 1_000;
      default -> 1;
    };
  }

  private Object variableDecimal(Object value) {
    if (!(value instanceof Map<?, ?> parts
        && parts.size() == 2
        && parts.get("value") instanceof String digits)) {
      return value;
    }
    Object places = parts.get("scale");
    if (places == null || !isWhole(places)) {
      return value;
    }
    return decimal(
        kind == Kind.BINARY_VARIABLE_DECIMAL ? unescaped(digits) : base64(digits), whole(places));
  }

  private static JsonTree.Numeral decimal(byte[] digits, long places) {
    if (digits.length == 0 || places > MOST_SCALE || places < -MOST_SCALE) {
      throw new UnfitValueException("a decimal with no digits or with an impossible scale");
    }
    return new JsonTree.Numeral(
        new BigDecimal(new BigInteger(digits), (int) places).toPlainString());
  }

  private static byte[] base64(String text) {
    try {
      return Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw new UnfitValueException("a decimal that is not in base 64");
    }
  }

  /** Undoes {@link ValueTexts#binary}. */
  private static byte[] unescaped(String text) {
    if (text.chars().anyMatch(c -> c > Byte.MAX_VALUE)) {
      throw new UnfitValueException("a decimal whose bytes were read as text");
    }
    return ESCAPE
        .matcher(text)
        .replaceAll(
            hex -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(hex.group(1), 16))))
        .getBytes(java.nio.charset.StandardCharsets.ISO_8859_1);
  }

  private static boolean isWhole(Object value) {
    return (value instanceof String || value instanceof JsonTree.Numeral)
        && WHOLE.matcher(value.toString()).matches();
  }

  private static long whole(Object value) {
    try {
      return Long.parseLong(value.toString());
    } catch (NumberFormatException e) {
      throw new UnfitValueException("a number that is too large");
    }
  }
}
