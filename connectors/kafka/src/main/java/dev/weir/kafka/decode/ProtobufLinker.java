package dev.weir.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.weir.formats.typed.UnfitValueException;
import dev.weir.kafka.registry.RegisteredSchema;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Links a Protobuf schema with its references, and with the files that registries have built in.
 */
final class ProtobufLinker {
  private final Map<String, String> texts = new HashMap<>();
  private final Map<String, Optional<FileDescriptor>> linked = new HashMap<>();

  private ProtobufLinker(RegisteredSchema schema) {
    schema.references().forEach(reference -> texts.put(reference.name(), reference.schema()));
  }

  /** Returns the message type that the indexes lead to. */
  static Descriptor message(RegisteredSchema schema, List<Integer> indexes) throws IOException {
    List<Descriptor> choices =
        new ProtobufLinker(schema).link("schema " + schema.id(), schema.schema()).getMessageTypes();
    Descriptor message = null;
    for (int index : indexes) {
      if (index < 0 || index >= choices.size() || choices.get(index).getOptions().getMapEntry()) {
        throw new UnfitValueException(
            "message indexes that schema " + schema.id() + " does not have");
      }
      message = choices.get(index);
      choices = message.getNestedTypes();
    }
    return requireNonNull(message);
  }

  private FileDescriptor link(String name, String text) throws IOException {
    FileDescriptorProto.Builder file = ProtobufDescriptors.parse(name, text);
    List<FileDescriptor> imports = new ArrayList<>();
    for (String imported : file.getDependencyList()) {
      find(imported).ifPresent(imports::add);
    }
    // Every import is made public, which at worst accepts a name that protoc would not.
    file.clearDependency();
    imports.forEach(
        found ->
            file.addPublicDependency(file.getDependencyCount()).addDependency(found.getName()));
    try {
      return FileDescriptor.buildFrom(file.build(), imports.toArray(FileDescriptor[]::new));
    } catch (Descriptors.DescriptorValidationException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** An import that is not found does no harm if it only gives options. */
  private Optional<FileDescriptor> find(String name) throws IOException {
    if (linked.putIfAbsent(name, Optional.empty()) == null) {
      String text = texts.containsKey(name) ? texts.get(name) : builtIn(name);
      if (text != null) {
        linked.put(name, Optional.of(link(name, text)));
      }
    }
    return requireNonNull(linked.get(name));
  }

  private static @Nullable String builtIn(String name) throws IOException {
    if (name.equals("confluent/type/decimal.proto")) {
      return "syntax = 'proto3'; package confluent.type; message Decimal { bytes value = 1; uint32"
          + " precision = 2; int32 scale = 3; }";
    }
    try (InputStream file =
        name.matches("google/[a-z_/]+\\.proto")
            ? ProtobufLinker.class.getResourceAsStream("/" + name)
            : null) {
      return file == null ? null : new String(file.readAllBytes(), UTF_8);
    }
  }
}
