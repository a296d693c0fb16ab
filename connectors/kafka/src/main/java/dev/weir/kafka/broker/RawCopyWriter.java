package dev.weir.kafka.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Json;
import dev.weir.core.Pause;
import dev.weir.kafka.raw.KafkaMessage;
import dev.weir.kafka.raw.RawCopyReader;
import dev.weir.kafka.raw.SchemaIdPrefix;
import dev.weir.kafka.registry.RegisteredSchema;
import dev.weir.kafka.registry.SchemaRegistryClient;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Writes a range's raw copy, in the layout that {@link RawCopyReader} reads. */
final class RawCopyWriter {
  private static final Duration REPLICATION = Duration.ofMillis(500);

  /** The size of a message's partition, offset, timestamp, kind of timestamp and header count. */
  private static final int FIXED_BYTES = 4 + 8 + 8 + 1 + 4;

  private final OutputStream out;
  private final KafkaTopic topic;
  private final @Nullable SchemaRegistryClient registry;
  private final Map<String, Boolean> known = new HashMap<>();
  private ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
  private long messages;
  private long bytes;
  private boolean hasReadable;
  private boolean hasWaited;
  private @Nullable String unknown;

  RawCopyWriter(OutputStream out, KafkaTopic topic, @Nullable SchemaRegistryClient registry)
      throws IOException {
    this.out = out;
    this.topic = topic;
    this.registry = registry;
    buffer.put(RawCopyReader.MAGIC);
    text(RawCopyReader.TOPIC, topic.name());
  }

  long messages() {
    return messages;
  }

  long bytes() {
    return bytes;
  }

  void loss(String sentence) throws IOException {
    text(RawCopyReader.LOSS, sentence);
  }

  void message(ConsumerRecord<byte[], byte[]> record) throws IOException {
    List<KafkaMessage.Header> headers = new ArrayList<>();
    for (Header header : record.headers()) {
      headers.add(new KafkaMessage.Header(header.key(), header.value()));
    }
    KafkaMessage message =
        new KafkaMessage(
            record.partition(),
            record.offset(),
            record.timestamp(),
            headers,
            record.key(),
            record.value());
    SchemaIdPrefix value = SchemaIdPrefix.ofValue(message);
    if (value == null) {
      hasReadable |= record.value() != null;
    } else if (keepSchema(value.id(), topic.valueSubject()) || keepLateSchema(value.id())) {
      hasReadable = true;
    } else {
      unknown = value.id();
    }
    SchemaIdPrefix key = topic.hasIntegerKeys() ? null : SchemaIdPrefix.ofKey(message);
    if (key != null) {
      var unused = keepSchema(key.id(), topic.keySubject());
    }
    int size = FIXED_BYTES + sizeOf(record.key()) + sizeOf(record.value());
    for (KafkaMessage.Header header : headers) {
      size += sizeOf(header.name().getBytes(UTF_8)) + sizeOf(header.value());
    }
    start(RawCopyReader.MESSAGE, size)
        .putInt(record.partition())
        .putLong(record.offset())
        .putLong(record.timestamp())
        .put((byte) record.timestampType().id)
        .putInt(headers.size());
    for (KafkaMessage.Header header : headers) {
      put(header.name().getBytes(UTF_8));
      put(header.value());
    }
    put(record.key());
    put(record.value());
    messages++;
  }

  /** Writes a schema into the copy once, and returns whether the registry has it. */
  private boolean keepSchema(String id, String subject) throws IOException {
    Boolean isKnown = known.get(id);
    if (isKnown == null) {
      Optional<RegisteredSchema> schema =
          registry == null ? Optional.empty() : registry.schema(id, subject);
      if (schema.isPresent()) {
        text(RawCopyReader.SCHEMA, Json.compact(schema.get()));
      }
      isKnown = schema.isPresent();
      known.put(id, isKnown);
    }
    return isKnown;
  }

  /**
   * Asks again, as a registry's replica may lag. It waits only once, since garbage names many ids.
   */
  private boolean keepLateSchema(String id) throws IOException {
    if (registry == null || hasWaited) {
      return false;
    }
    hasWaited = true;
    Pause.of(REPLICATION);
    known.remove(id);
    return keepSchema(id, topic.valueSubject());
  }

  /** Refuses a table's first range if none of its schemas is known: the registry must be wrong. */
  void requireSomeSchema() {
    if (unknown != null && !hasReadable) {
      String advice =
          registry == null
              ? "there is no 'schema_registry'. Add its URL under 'kafka'."
              : "'schema_registry' has none of them, such as "
                  + unknown
                  + ". Give the one that their producers use.";
      String found = "the messages of " + topic.name() + " name their schemas in a registry, and ";
      throw topic.servers().get(0).error(found + advice);
    }
  }

  private static int sizeOf(byte @Nullable [] part) {
    return Integer.BYTES + (part == null ? 0 : part.length);
  }

  private void put(byte @Nullable [] part) {
    buffer.putInt(part == null ? -1 : part.length);
    if (part != null) {
      buffer.put(part);
    }
  }

  private void text(byte tag, String text) throws IOException {
    byte[] body = text.getBytes(UTF_8);
    start(tag, body.length).put(body);
  }

  private ByteBuffer start(byte tag, int size) throws IOException {
    int whole = 1 + Integer.BYTES + size;
    if (buffer.remaining() < whole) {
      flush();
      buffer = buffer.capacity() < whole ? ByteBuffer.allocate(whole) : buffer;
    }
    bytes += whole;
    return buffer.put(tag).putInt(size);
  }

  void flush() throws IOException {
    out.write(buffer.array(), 0, buffer.position());
    buffer.clear();
  }
}
