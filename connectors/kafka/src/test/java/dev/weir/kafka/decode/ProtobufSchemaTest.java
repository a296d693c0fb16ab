package dev.weir.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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

  @Test
  void readsWhatWiresParserAloneRefusesOrMisreads() throws IOException {
    String text =
        """
        syntax = "proto2";
        option (any) = { [type.example/x.Y] { text: "}" } other < n: 1 > };
        message Order {
          optional int32 octal = 010 [default = -0x10]; /* note */ optional double big = 1 [default = 1e+3];
          oneof way { string post = 2; group Shop = 3 { optional int32 id = 1; } }
          optional string name = 4 [default = "\\303\\251 + \\"{" '%'];
          repeated group Line = 5 [(rule) = { min: 1 }] {
            enum Unit { PIECE = -0x1; reserved - 2; }
            optional Unit unit = 1;
            optional group Tax = 2 { required int32 rate = 1; }
            extensions 100 to max;
          }
          message Note { optional bytes mark = 1; }
        }
        """;
    Descriptor order = message(text, 0);

    assertThat(outline(order))
        .containsExactly(
            "[Order.octal, 8, INT32, false, true, -16]",
            "[Order.big, 1, DOUBLE, false, true, 1000.0]",
            "[Order.post, 2, STRING, false, true, ]",
            "[Order.shop, 3, GROUP, false, true, Order.Shop]",
            "[Order.name, 4, STRING, false, true, é + \"{%]",
            "[Order.line, 5, GROUP, true, false, Order.Line]");
    assertThat(order.getNestedTypes().get(0).getName()).isEqualTo("Note");
    assertThat(outline(order.findNestedTypeByName("Line")))
        .containsExactly(
            "[Order.Line.unit, 1, ENUM, false, true, PIECE]",
            "[Order.Line.tax, 2, GROUP, false, true, Order.Line.Tax]");
    assertThatThrownBy(() -> message(text, 1)).hasMessageContaining("message indexes");
  }

  @Test
  void saysWhereAndWhyASchemaIsRefused() {
    assertThatThrownBy(() -> message("/* a\nb */\nmessage A { optional int32 a 1; }", 0))
        .hasMessageMatching("Syntax error in schema 1:3:\\d+: expected '=' but was '1'");
    assertThatThrownBy(() -> message("edition = '2023'; message A {}", 0))
        .hasMessageContaining("edition is not currently supported");
    assertThatThrownBy(() -> message("message A {".repeat(50_000), 0))
        .hasMessage("its messages nest over 100 deep");
    assertThatThrownBy(() -> message("option a = " + "[".repeat(500_000), 0))
        .hasMessage("its options or types nest too deep");
  }

  @Property(tries = 200, seed = "1")
  void aSchemaThatIsCutShortIsReadOrRefused(
      @ForAll @net.jqwik.api.constraints.IntRange(max = 6000) int length) throws IOException {
    String whole = source(TypeProto.getDescriptor());
    try {
      assertThat(
              ProtobufDescriptors.parse("s", whole.substring(0, Math.min(length, whole.length())))
                  .getMessageTypeCount())
          .isLessThanOrEqualTo(5);
    } catch (IllegalStateException refused) {
      assertThat(refused).hasMessageMatching("(?s)Syntax error in s:\\d+:\\d+: .+");
    }
  }
}
