package dev.weir.spark;

import static java.util.Objects.requireNonNull;

import dev.weir.core.engine.EngineSession;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.RecordComponent;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries a value to or from an executor. Besides what Java serializes, it may hold any record,
 * path or charset, and an {@link EngineSession}, which arrives as that of the other side.
 */
final class TaskPayload implements Serializable {
  private final byte[] bytes;

  private TaskPayload(byte[] bytes) {
    this.bytes = bytes;
  }

  private record StandIn(Class<?> type, List<?> parts) implements Serializable {}

  static TaskPayload of(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Packer packer = new Packer(bytes)) {
      packer.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new TaskPayload(bytes.toByteArray());
  }

  /** Unpacks a value that holds no session. */
  Object open() {
    return open(null);
  }

  Object open(@Nullable EngineSession here) {
    try (Unpacker unpacker = new Unpacker(bytes, here)) {
      return unpacker.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(
          "The driver and the executors have different builds of Weir", e);
    }
  }

  /** Weir's records may be private, and the JDK opens them to code on the same class path. */
  private static MethodHandles.Lookup inside(Class<?> record) throws IllegalAccessException {
    return MethodHandles.privateLookupIn(record, MethodHandles.lookup());
  }

  private static final class Packer extends ObjectOutputStream {
    Packer(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object value) throws IOException {
      if (value instanceof EngineSession) {
        return new StandIn(EngineSession.class, List.of());
      }
      if (value instanceof Path path) {
        // An executor works in another folder.
        return new StandIn(Path.class, List.of(path.toAbsolutePath().toString()));
      }
      if (value instanceof Charset charset) {
        return new StandIn(Charset.class, List.of(charset.name()));
      }
      if (value instanceof Serializable || !(value instanceof Record)) {
        return value;
      }
      List<Object> parts = new ArrayList<>();
      for (RecordComponent component : value.getClass().getRecordComponents()) {
        try {
          parts.add(inside(value.getClass()).unreflect(component.getAccessor()).invoke(value));
        } catch (Throwable e) {
          throw new IOException(e);
        }
      }
      return new StandIn(value.getClass(), parts);
    }
  }

  private static final class Unpacker extends ObjectInputStream {
    private final @Nullable EngineSession here;

    Unpacker(byte[] bytes, @Nullable EngineSession here) throws IOException {
      super(new ByteArrayInputStream(bytes));
      this.here = here;
      enableResolveObject(true);
    }

    @Override
    protected Object resolveObject(Object value) throws IOException {
      if (!(value instanceof StandIn standIn)) {
        return value;
      }
      Class<?> type = standIn.type();
      if (type == EngineSession.class) {
        return requireNonNull(here);
      }
      if (!type.isRecord()) {
        String name = (String) standIn.parts().get(0);
        return type == Path.class ? Path.of(name) : Charset.forName(name);
      }
      Class<?>[] types =
          Stream.of(type.getRecordComponents())
              .map(RecordComponent::getType)
              .toArray(Class<?>[]::new);
      try {
        return inside(type)
            .unreflectConstructor(type.getDeclaredConstructor(types))
            .asFixedArity()
            .invokeWithArguments(standIn.parts());
      } catch (Throwable e) {
        throw new IOException(e);
      }
    }
  }
}
