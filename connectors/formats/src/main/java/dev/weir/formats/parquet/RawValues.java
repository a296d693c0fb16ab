package dev.weir.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.TextTest;
import dev.weir.formats.typed.LegacyCalendar;
import dev.weir.formats.typed.ValueTexts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Turns stored values that engines cannot decode into text. Bytes come in hexadecimal. */
final class RawValues {
  /** Matches printable ASCII without a backslash, which every engine spells as it is. */
  static final String PLAIN_ASCII = "[ -Z\\x5B\\x5D-~]*";

  private static final Pattern NOT_TEXT =
      Pattern.compile("[\\p{Cc}&&[^\t\r\n]]|\ufffd|\\\\x[0-9A-F]{2}");

  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  private RawValues() {}

  /** Reads a two's complement integer with its highest byte first, and puts the point in. */
  record DecimalText(int scale) implements TextFunction {
    @Override
    public String apply(String hex) {
      BigInteger digits = hex.isEmpty() ? BigInteger.ZERO : new BigInteger(bytes(hex));
      return new BigDecimal(digits, scale).toPlainString();
    }
  }

  /** Keeps UTF-8 text, and escapes other bytes. Text that looks escaped is escaped as well. */
  record BinaryText() implements TextFunction {
    @Override
    public String apply(String hex) {
      byte[] bytes = bytes(hex);
      String text = new String(bytes, UTF_8);
      return NOT_TEXT.matcher(text).find() ? ValueTexts.binary(bytes, 0, bytes.length) : text;
    }
  }

  record Int96HasNanos() implements TextTest {
    @Override
    public Predicate<String> compile() {
      return hex -> Long.reverseBytes(HexFormat.fromHexDigitsToLong(hex, 0, 16)) % 1000 != 0;
    }
  }

  /** Reads the nanoseconds of the day and then the Julian day, each with its lowest byte first. */
  record Int96Text() implements TextFunction {
    @Override
    public String apply(String hex) {
      ByteBuffer bytes = ByteBuffer.wrap(bytes(hex)).order(ByteOrder.LITTLE_ENDIAN);
      long nanos = bytes.getLong();
      return text(
          LocalDate.ofEpochDay(bytes.getInt() - JULIAN_DAY_OF_1970)
              .atStartOfDay()
              .plusNanos(nanos));
    }
  }

  /** Takes nanoseconds since 1970. */
  record NanosText() implements TextFunction {
    @Override
    public String apply(String nanos) {
      return text(LocalDate.EPOCH.atStartOfDay().plusNanos(Long.parseLong(nanos)));
    }
  }

  /** Takes a stored date or time as microseconds since 1970. */
  record LegacyText(LegacyCalendar calendar, boolean isDate) implements TextFunction {
    @Override
    public String apply(String micros) {
      Instant stored = Instant.EPOCH.plus(Long.parseLong(micros), ChronoUnit.MICROS);
      if (!isDate) {
        return text(LocalDateTime.ofInstant(calendar.instant(stored), ZoneOffset.UTC));
      }
      long day = LocalDate.ofInstant(stored, ZoneOffset.UTC).toEpochDay();
      return LocalDate.ofEpochDay(LegacyCalendar.day(day)).toString();
    }
  }

  private static String text(LocalDateTime time) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
  }

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex);
  }
}
