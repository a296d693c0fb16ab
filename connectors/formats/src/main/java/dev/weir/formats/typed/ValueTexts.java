package dev.weir.formats.typed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.sql.Type;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.function.Function;

/** Spells binary values as text that loses nothing. */
public final class ValueTexts {
  static final String UTC = "+00";

  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final int DAY_SECONDS = 86_400;
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private ValueTexts() {}

  public static String text(byte[] bytes, int start, int length) {
    String text = new String(bytes, start, length, UTF_8);
    if (text.indexOf('\ufffd') >= 0
        && !ByteBuffer.wrap(text.getBytes(UTF_8)).equals(ByteBuffer.wrap(bytes, start, length))) {
      throw new UnfitValueException("text that is not UTF-8");
    }
    return text;
  }

  /** Keeps printable ASCII as it is, and writes any other byte as {@code \xNN}. */
  public static String binary(byte[] bytes, int start, int length) {
    StringBuilder text = new StringBuilder();
    for (int at = start; at < start + length; at++) {
      if (bytes[at] >= ' ' && bytes[at] <= '~' && bytes[at] != '\\') {
        text.append((char) bytes[at]);
      } else {
        text.append("\\x").append(HEX.toHexDigits(bytes[at]));
      }
    }
    return text.toString();
  }

  public static String date(long epochDay) {
    if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
      throw new UnfitValueException("a date outside the years 1 to 9999");
    }
    return LocalDate.ofEpochDay(epochDay).toString();
  }

  public static String timeOfDay(long nanos) {
    if (nanos < 0 || nanos >= DAY_SECONDS * 1_000_000_000L) {
      throw new UnfitValueException("a time of day outside the day");
    }
    String text = LocalTime.ofNanoOfDay(nanos).toString();
    return text.length() == "00:00".length() ? text + ":00" : text;
  }

  /** Decodes times. The column gets nanoseconds only if a value has them. */
  public static <T> ColumnDecoder<T> timestamps(Type type, Function<T, Instant> reader) {
    boolean[] hasNanos = {false};
    String zone = type.equals(Type.TIMESTAMPTZ) ? UTC : "";
    return new ColumnDecoder<>(
        () -> hasNanos[0] ? SourceTypes.withNanos(type) : type,
        source -> {
          Instant time = reader.apply(source);
          long seconds = time.getEpochSecond();
          String date = date(Math.floorDiv(seconds, DAY_SECONDS));
          hasNanos[0] |= time.getNano() % 1000 != 0;
          long nanos = Math.floorMod(seconds, DAY_SECONDS) * 1_000_000_000L + time.getNano();
          return date + " " + timeOfDay(nanos) + zone;
        });
  }
}
