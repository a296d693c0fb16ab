package dev.weir.kafka.raw;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Json;
import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.kafka.registry.RegisteredSchema;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a range's raw copy: a first line, then entries of a tag, a length and a body. The layout is
 * in docs/streams.md.
 */
public final class RawCopyReader implements AutoCloseable {
  public static final byte[] MAGIC = "weir-kafka 1\n".getBytes(UTF_8);
  public static final byte TOPIC = 'T';
  public static final byte SCHEMA = 'S';
  public static final byte MESSAGE = 'M';
  public static final byte LOSS = 'L';
  private static final byte ERASED = 'E';

  private final DataFile file;
  private final FileChannel channel;
  private final Map<String, RegisteredSchema> schemas = new HashMap<>();
  private ByteBuffer buffer = ByteBuffer.allocate(1 << 16).limit(0);
  private long position;

  /** Also uses the {@code late} schemas, which the copy lacks. */
  public RawCopyReader(DataFile file, Map<String, RegisteredSchema> late) {
    this(file);
    schemas.putAll(late);
  }

  public RawCopyReader(DataFile file) {
    this.file = file;
    try {
      this.channel = FileChannel.open(file.path());
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  /** Returns the number of the latest message, from 1. */
  public long position() {
    return position;
  }

  /** Returns the schemas that came before the latest message, by id. */
  public Map<String, RegisteredSchema> schemas() {
    return schemas;
  }

  /** Returns null at the end, and throws if the copy records that messages were lost. */
  public @Nullable KafkaMessage next() {
    try {
      if (position == 0
          && channel.position() == 0
          && (!has(MAGIC.length) || !Arrays.equals(bytes(MAGIC.length), MAGIC))) {
        throw damaged();
      }
      while (has(1)) {
        byte tag = buffer.get();
        int size = has(Integer.BYTES) ? buffer.getInt() : -1;
        if (size < 0 || !has(size)) {
          throw damaged();
        }
        switch (tag) {
          case MESSAGE -> {
            return message(buffer.position() + size);
          }
          case SCHEMA -> {
            RegisteredSchema schema =
                Json.read(new String(bytes(size), UTF_8), RegisteredSchema.class);
            schemas.put(schema.id(), schema);
          }
          case LOSS -> throw WeirException.badData(new String(bytes(size), UTF_8) + ".");
          case ERASED -> position++;
          case TOPIC -> buffer.position(buffer.position() + size);
          default -> throw damaged();
        }
      }
      return null;
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    } catch (java.nio.BufferUnderflowException e) {
      throw damaged();
    }
  }

  private KafkaMessage message(int end) {
    int partition = buffer.getInt();
    long offset = buffer.getLong();
    long timestamp = buffer.getLong();
    byte unusedTimestampType = buffer.get();
    int count = buffer.getInt();
    List<KafkaMessage.Header> headers = count == 0 ? List.of() : new ArrayList<>();
    for (int i = 0; i < count; i++) {
      headers.add(new KafkaMessage.Header(new String(bytes(buffer.getInt()), UTF_8), part()));
    }
    KafkaMessage message = new KafkaMessage(partition, offset, timestamp, headers, part(), part());
    if (buffer.position() != end) {
      throw damaged();
    }
    position++;
    return message;
  }

  private byte @Nullable [] part() {
    int size = buffer.getInt();
    return size == -1 ? null : bytes(size);
  }

  private byte[] bytes(int size) {
    if (size < 0 || size > buffer.remaining()) {
      throw damaged();
    }
    byte[] bytes = new byte[size];
    buffer.get(bytes);
    return bytes;
  }

  /** Makes so many bytes available, unless the file has fewer. */
  private boolean has(int size) throws IOException {
    if (buffer.remaining() >= size) {
      return true;
    }
    if (size > buffer.remaining() + channel.size() - channel.position()) {
      return false;
    }
    buffer = size > buffer.capacity() ? ByteBuffer.allocate(size).put(buffer) : buffer.compact();
    while (buffer.position() < size) {
      if (channel.read(buffer) < 0) {
        throw damaged();
      }
    }
    buffer.flip();
    return true;
  }

  private WeirException damaged() {
    return WeirException.badData(
        file.name() + " is damaged, or is no range of messages that Weir wrote.");
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  /** Copies a range, with an empty entry in place of each message at these rising positions. */
  public static void copyWithout(DataFile file, long[] positions, OutputStream to)
      throws IOException {
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(to));
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(file.path())))) {
      out.write(in.readNBytes(MAGIC.length));
      long position = 0;
      for (int tag = in.read(); tag >= 0; tag = in.read()) {
        byte[] body = in.readNBytes(in.readInt());
        boolean goes =
            (tag == MESSAGE || tag == ERASED) && Arrays.binarySearch(positions, ++position) >= 0;
        out.write(goes ? ERASED : tag);
        out.writeInt(goes ? 0 : body.length);
        out.write(body, 0, goes ? 0 : body.length);
      }
    }
    out.flush();
  }
}
