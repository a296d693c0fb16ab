package dev.weir.kafka.raw;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What Confluent's serializers put before a key or a value, or else in a header: 0 and the schema's
 * id in four bytes, or 1 and its GUID in sixteen, and then for Protobuf the message's indexes.
 *
 * @param id a number or a GUID
 * @param rest what follows the id
 * @param isApart whether it came in a header, so that the payload has no prefix
 */
public record SchemaIdPrefix(String id, ByteBuffer rest, boolean isApart) {
  private static final int MOST_INDEXES = 100;

  /** Null if it names no schema. */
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

  /**
   * Reads on: the path to a Protobuf message among its file's. A count of 0 stands for the first.
   */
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

  /** Where the encoded value starts in the payload, once all of this has been read. */
  public int start() {
    return isApart ? 0 : rest.position();
  }
}
