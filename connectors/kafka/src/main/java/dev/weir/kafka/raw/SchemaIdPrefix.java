package dev.weir.kafka.raw;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The schema id that Confluent's serializers put before a key or a value, or in a header. It is 0
 * and a number in four bytes, or 1 and a GUID in sixteen. For Protobuf, message indexes follow.
 *
 * @param id a number or a GUID
 * @param rest what follows the id
 * @param isApart whether it came in a header, so that the payload has no prefix
 */
public record SchemaIdPrefix(String id, ByteBuffer rest, boolean isApart) {
  private static final int MOST_INDEXES = 100;

  /** Returns null if the value names no schema. */
  public static @Nullable SchemaIdPrefix ofValue(KafkaMessage message) {
    return of(message.value(), message.header("__value_schema_id"));
  }

  public static @Nullable SchemaIdPrefix ofKey(KafkaMessage message) {
    return of(message.key(), message.header("__key_schema_id"));
  }

  private static @Nullable SchemaIdPrefix of(byte @Nullable [] payload, byte @Nullable [] header) {
    byte[] bytes = header == null ? payload : header;
    if (payload == null || bytes == null || bytes.length < 5 || (bytes[0] != 0 && bytes[0] != 1)) {
      return null;
    }
    ByteBuffer rest = ByteBuffer.wrap(bytes).position(1);
    if (bytes[0] == 1) {
      return bytes.length < 17
          ? null
          : new SchemaIdPrefix(
              new UUID(rest.getLong(), rest.getLong()).toString(), rest, header != null);
    }
    int id = rest.getInt();
    return id < 0 ? null : new SchemaIdPrefix(String.valueOf(id), rest, header != null);
  }

  /** Reads the path to a Protobuf message within its file. A count of 0 means the first message. */
  public List<Integer> indexes() throws IOException {
    int count = zigzag();
    if (count < 0 || count > MOST_INDEXES) {
      throw new IOException("no message indexes");
    }
    List<Integer> indexes = new ArrayList<>();
    while (indexes.size() < count) {
      indexes.add(zigzag());
    }
    return count == 0 ? List.of(0) : indexes;
  }

  private int zigzag() throws IOException {
    int bits = 0;
    for (int shift = 0; shift < Integer.SIZE && rest.hasRemaining(); shift += 7) {
      byte next = rest.get();
      bits |= (next & 0x7F) << shift;
      if (next >= 0) {
        return (bits >>> 1) ^ -(bits & 1);
      }
    }
    throw new IOException("no message indexes");
  }

  /** Returns where the encoded value starts in the payload, once any indexes have been read. */
  public int start() {
    return isApart ? 0 : rest.position();
  }
}
