package dev.weir.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.TextFormat;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.ProtoType;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.GroupElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses a {@code .proto} file with Wire, and turns it into the descriptors that Protobuf's library
 * decodes by. Wire's own linker is not used, because it refuses groups and unknown options.
 */
final class ProtobufDescriptors {
  private static final Comparator<Location> AS_WRITTEN =
      Comparator.comparingInt(Location::getLine).thenComparingInt(Location::getColumn);

  private final Map<String, MessageElement> groupBodies = new HashMap<>();
  private final FileDescriptorProto.Builder file = FileDescriptorProto.newBuilder();

  private ProtobufDescriptors() {}

  /** Throws a runtime exception that gives the line, for anything but proto2 or proto3. */
  static FileDescriptorProto.Builder parse(String name, String text) throws IOException {
    try {
      return new ProtobufDescriptors()
          .file(ProtoParser.Companion.parse(Location.get(name), ProtobufSource.simplify(text)))
          .setName(name);
    } catch (StackOverflowError e) {
      throw new IOException("its options or types nest too deep", e);
    }
  }

  private FileDescriptorProto.Builder file(ProtoFileElement parsed) throws IOException {
    file.setSyntax(parsed.getSyntax() == Syntax.PROTO_3 ? "proto3" : "proto2");
    file.setPackage(parsed.getPackageName() == null ? "" : parsed.getPackageName());
    Stream.of(parsed.getImports(), parsed.getPublicImports(), parsed.getWeakImports())
        .flatMap(List::stream)
        .forEach(name -> file.addDependency(URLDecoder.decode(name, UTF_8)));
    parsed.getTypes().stream()
        .filter(type -> type.getName().contains("-"))
        .forEach(body -> groupBodies.put(body.getName(), (MessageElement) body));
    for (TypeElement type : parsed.getTypes()) {
      if (type instanceof EnumElement values) {
        file.addEnumType(enumeration(values));
      } else if (!groupBodies.containsKey(type.getName())) {
        file.addMessageType(message((MessageElement) type));
      }
    }
    return file;
  }

  private static EnumDescriptorProto.Builder enumeration(EnumElement parsed) {
    EnumDescriptorProto.Builder values = EnumDescriptorProto.newBuilder().setName(parsed.getName());
    parsed
        .getConstants()
        .forEach(each -> values.addValueBuilder().setName(each.getName()).setNumber(each.getTag()));
    return values;
  }

  private DescriptorProto.Builder message(MessageElement parsed) throws IOException {
    DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(parsed.getName());
    // Declared types come before those of maps and groups, which a message's indexes do not count.
    for (TypeElement type : parsed.getNestedTypes()) {
      if (type instanceof EnumElement values) {
        message.addEnumType(enumeration(values));
      } else {
        message.addNestedType(message((MessageElement) type));
      }
    }
    Map<Location, FieldDescriptorProto.Builder> fields =
        fields(message, parsed.getFields(), parsed.getGroups());
    for (OneOfElement oneof : parsed.getOneOfs()) {
      int index = message.getOneofDeclCount();
      message.addOneofDeclBuilder().setName(oneof.getName());
      fields(message, oneof.getFields(), oneof.getGroups())
          .forEach((place, field) -> fields.put(place, field.setOneofIndex(index)));
    }
    for (FieldDescriptorProto.Builder field : fields.values()) {
      if (field.getProto3Optional()) {
        field.setOneofIndex(message.getOneofDeclCount());
        message.addOneofDeclBuilder().setName("_" + field.getName());
      }
      message.addField(field);
    }
    return message;
  }

  /** Also adds the types that maps and groups imply to the message. */
  private Map<Location, FieldDescriptorProto.Builder> fields(
      DescriptorProto.Builder message, List<FieldElement> plain, List<GroupElement> groups)
      throws IOException {
    Map<Location, FieldDescriptorProto.Builder> fields = new TreeMap<>(AS_WRITTEN);
    for (FieldElement parsed : plain) {
      ProtoType type = ProtoType.get(parsed.getType());
      var field = field(type, parsed.getName(), parsed.getTag(), parsed.getLabel());
      if (type.isMap()) {
        var entry = message.addNestedTypeBuilder().setName("_" + parsed.getName() + "_entry");
        entry.addField(field(requireNonNull(type.getKeyType()), "key", 1, null));
        entry.addField(field(requireNonNull(type.getValueType()), "value", 2, null));
        entry.getOptionsBuilder().setMapEntry(true);
        field.setLabel(Label.LABEL_REPEATED).setTypeName(entry.getName());
      }
      if (parsed.getDefaultValue() != null) {
        String text = URLDecoder.decode(parsed.getDefaultValue(), UTF_8);
        field.setDefaultValue(
            type.equals(ProtoType.STRING) ? TextFormat.unescapeBytes(text).toStringUtf8() : text);
      }
      fields.put(parsed.getLocation(), field);
    }
    for (GroupElement group : groups) {
      String name = group.getName().replaceFirst("-.*", "");
      message.addNestedType(
          message(requireNonNull(groupBodies.get(group.getName()))).setName(name));
      var field =
          field(
              ProtoType.get(name), name.toLowerCase(Locale.ROOT), group.getTag(), group.getLabel());
      fields.put(group.getLocation(), field.setType(FieldDescriptorProto.Type.TYPE_GROUP));
    }
    return fields;
  }

  private FieldDescriptorProto.Builder field(
      ProtoType type, String name, int number, @Nullable Enum<?> label) {
    var field = FieldDescriptorProto.newBuilder().setName(name).setNumber(number);
    if (label != null) {
      field.setLabel(Label.valueOf("LABEL_" + label.name()));
      field.setProto3Optional(label.name().equals("OPTIONAL") && file.getSyntax().equals("proto3"));
    }
    return type.isScalar()
        ? field.setType(
            FieldDescriptorProto.Type.valueOf("TYPE_" + type.toString().toUpperCase(Locale.ROOT)))
        : field.setTypeName(type.toString());
  }
}
