package dev.weir.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.StructProto;
import com.google.protobuf.TypeProto;
import dev.weir.core.Json;
import dev.weir.core.input.DataFile;
import dev.weir.kafka.registry.RegisteredSchema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ProtobufSchemaTest {
  private static Descriptor message(String text, int index) throws IOException {
    return ProtobufLinker.message(
        new RegisteredSchema("1", "PROTOBUF", text, List.of()), List.of(index));
  }

  private static String source(FileDescriptor file) throws IOException {
    try (InputStream in = FileDescriptor.class.getResourceAsStream("/" + file.getName())) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static List<String> outline(Descriptor message) {
    return message.getFields().stream().map(ProtobufSchemaTest::outline).toList();
  }

  private static String outline(FieldDescriptor field) {
    boolean isMessage = field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
    Object detail =
        field.isMapField()
            ? outline(field.getMessageType())
            : isMessage ? field.getMessageType().getFullName() : field.getDefaultValue();
    return List.of(
            field.getFullName().replaceAll("_?fields_entry|FieldsEntry", ""),
            field.getNumber(),
            field.getType(),
            field.isRepeated(),
            field.hasPresence(),
            detail)
        .toString();
  }

  @Test
  void agreesWithProtocOnProtobufsOwnFiles() throws IOException {
    for (FileDescriptor file :
        List.of(
            DescriptorProtos.getDescriptor(),
            StructProto.getDescriptor(),
            TypeProto.getDescriptor())) {
      for (Descriptor compiled : file.getMessageTypes()) {
        assertThat(outline(message(source(file), compiled.getIndex())))
            .isEqualTo(outline(compiled));
      }
    }
  }

  @Test
  void decodesBuiltInTypesMapsAndMessagesThatHoldThemselves() throws IOException {
    String text =
        """
        syntax = "proto3";
        import "google/type/date.proto";
        import "google/protobuf/wrappers.proto";
        import "confluent/meta.proto";
        import "confluent/type/decimal.proto";
        message Node {
          google.type.Date day = 1;
          google.protobuf.UInt32Value count = 2;
          confluent.type.Decimal price = 3 [(confluent.field_meta) = { params: [{key: "scale", value: "2]"}] }];
          map<string, bool> flags = 4;
          oneof link { Node next = 5; }
        }
        """;
    MessageDecoder codec =
        new ProtobufDecoder(
            message(text, 0),
            new dev.weir.formats.typed.SchemaLimits(new DataFile(Path.of("x"), "x")));
    byte[] bytes =
        HexFormat.of()
            .parseHex(
                "0a0708ea0f10031804"
                    + "120608ffffffff0f"
                    + "1a060a0204d21802"
                    + "22030a0161"
                    + "2a00");
    assertThat(Json.compact(codec.read(bytes, 0)).replace('"', '\''))
        .isEqualTo(
            "{'day':'2026-03-04','count':'4294967295','price':'12.34','flags':[{'key':'a','value':'false'}],'next':{'day':null,'count':null,'price':null,'flags':[],'next':null}}");
  }

  @Property(tries = 200, seed = "1")
  void aSchemaThatIsCutShortIsReadOrRefused(
      @ForAll @net.jqwik.api.constraints.IntRange(max = 6000) int length) throws IOException {
    String whole = source(TypeProto.getDescriptor());
    try {
      assertThat(
              ProtobufDescriptors.parse(whole.substring(0, Math.min(length, whole.length())))
                  .getMessageTypeCount())
          .isLessThanOrEqualTo(5);
    } catch (IllegalArgumentException refused) {
      assertThat(refused).hasMessageMatching("(?s)it is cut short|expected .*|For input string.*");
    }
  }
}
