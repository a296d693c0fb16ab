package dev.weir.kafka.raw;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.json.JsonMessageParser;
import dev.weir.formats.typed.ValueTexts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message as it was delivered.
 *
 * @param timestamp milliseconds since 1970, or negative if it has none
 * @param value null for a tombstone
 */
@SuppressWarnings("ArrayRecordComponent")
public record KafkaMessage(
    int partition,
    long offset,
    long timestamp,
    List<Header> headers,
    byte @Nullable [] key,
    byte @Nullable [] value) {
  public record Header(String name, byte @Nullable [] value) {}

  /** Returns the value of the last header of that name. */
  public byte @Nullable [] header(String name) {
    for (int i = headers.size() - 1; i >= 0; i--) {
      if (headers.get(i).name().equals(name)) {
        return headers.get(i).value();
      }
    }
    return null;
  }

  /** Returns text as it is, and other bytes with {@code \xNN} for the unprintable ones. */
  public static String text(byte[] bytes) {
    return isText(bytes) ? new String(bytes, UTF_8) : ValueTexts.binary(bytes, 0, bytes.length);
  }

  public static boolean isText(byte[] bytes) {
    for (byte b : bytes) {
      if (b == 0) {
        return false;
      }
    }
    return JsonMessageParser.isUtf8(bytes, 0, bytes.length);
  }
}
