package dev.weir.kafka.decode;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads of a {@code .proto} file what decoding needs. Registries hand out this text, and Protobuf's
 * Java library has no parser for it.
 */
final class ProtobufDescriptors {
  private static final int DEEPEST = 64;
  private static final Pattern TOKEN =
      Pattern.compile(
          "//[^\\n"
              + "]*+|/\\*(?s:.*?)\\*/|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|[\\w.+-]++|\\S");
  private static final Set<String> SCALARS =
      Set.of(
          "double",
          "float",
          "int32",
          "int64",
          "uint32",
          "uint64",
          "sint32",
          "sint64",
          "fixed32",
          "fixed64",
          "sfixed32",
          "sfixed64",
          "bool",
          "string",
          "bytes");

  private final Deque<String> tokens;
  private final FileDescriptorProto.Builder file = FileDescriptorProto.newBuilder();

  private ProtobufDescriptors(String text) {
    this.tokens =
        TOKEN
            .matcher(text)
            .results()
            .map(java.util.regex.MatchResult::group)
            .filter(token -> !token.startsWith("//") && !token.startsWith("/*"))
            .collect(Collectors.toCollection(ArrayDeque::new));
  }

  /** Throws {@link IllegalArgumentException} for anything that is not proto2 or proto3. */
  static FileDescriptorProto.Builder parse(String text) {
    ProtobufDescriptors parser = new ProtobufDescriptors(text);
    while (!parser.tokens.isEmpty()) {
      parser.statement();
    }
    return parser.file;
  }

  private void statement() {
    String word = next();
    switch (word) {
      case "syntax" -> file.setSyntax(unquoted(expect("=").next()));
      case "package" -> file.setPackage(next());
      case "import" -> {
        var unusedModifier = accept("public") || accept("weak");
        file.addDependency(unquoted(next()));
      }
      case "message" -> file.addMessageType(message(next(), 0));
      case "enum" -> file.addEnumType(enumeration());
      case "option", "service", "extend" -> skipStatement();
      case ";" -> {}
      default -> throw unexpected(word, "a statement of proto2 or proto3");
    }
  }

  private DescriptorProto.Builder message(String name, int depth) {
    if (depth > DEEPEST) {
      throw new IllegalArgumentException("its messages nest over " + DEEPEST + " deep");
    }
    DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(name);
    // After the declared ones, since a message's indexes count only those.
    List<DescriptorProto.Builder> implied = new ArrayList<>();
    expect("{");
    while (!accept("}")) {
      String word = next();
      switch (word) {
        case "message" -> message.addNestedType(message(next(), depth + 1));
        case "enum" -> message.addEnumType(enumeration());
        case "oneof" -> oneof(message, implied, depth);
        case "option", "reserved", "extensions", "extend" -> skipStatement();
        case ";" -> {}
        default -> message.addField(field(word, implied, depth));
      }
    }
    for (FieldDescriptorProto.Builder field : message.getFieldBuilderList()) {
      if (field.getProto3Optional()) {
        field.setOneofIndex(message.getOneofDeclCount());
        message.addOneofDeclBuilder().setName("_" + field.getName());
      }
    }
    implied.forEach(message::addNestedType);
    return message;
  }

  private void oneof(
      DescriptorProto.Builder message, List<DescriptorProto.Builder> implied, int depth) {
    int index = message.getOneofDeclCount();
    message.addOneofDeclBuilder().setName(next());
    expect("{");
    while (!accept("}")) {
      if (accept("option")) {
        skipStatement();
      } else if (!accept(";")) {
        message.addField(field(next(), implied, depth).setOneofIndex(index));
      }
    }
  }

  private FieldDescriptorProto.Builder field(
      String first, List<DescriptorProto.Builder> implied, int depth) {
    boolean hasLabel = Set.of("optional", "required", "repeated").contains(first);
    String type = hasLabel ? next() : first;
    DescriptorProto.Builder entry = type.equals("map") && accept("<") ? entry() : null;
    String name = next();
    int number = Integer.decode(expect("=").next());
    FieldDescriptorProto.Builder field = field(type, name, number);
    if (hasLabel) {
      field.setLabel(Label.valueOf("LABEL_" + first.toUpperCase(Locale.ROOT)));
      field.setProto3Optional(first.equals("optional") && file.getSyntax().equals("proto3"));
    }
    if (accept("[")) {
      options(field);
    }
    if (entry != null) {
      implied.add(entry.setName("_" + name + "_entry"));
      field.setLabel(Label.LABEL_REPEATED).setTypeName(entry.getName());
    } else if (type.equals("group")) {
      implied.add(message(name, depth + 1));
      field
          .setType(FieldDescriptorProto.Type.TYPE_GROUP)
          .setTypeName(name)
          .setName(name.toLowerCase(Locale.ROOT));
    }
    return field;
  }

  private static FieldDescriptorProto.Builder field(String type, String name, int number) {
    FieldDescriptorProto.Builder field =
        FieldDescriptorProto.newBuilder()
            .setName(name)
            .setNumber(number)
            .setLabel(Label.LABEL_OPTIONAL);
    return SCALARS.contains(type)
        ? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
        : field.setTypeName(type);
  }

  private DescriptorProto.Builder entry() {
    DescriptorProto.Builder entry =
        DescriptorProto.newBuilder()
            .addField(field(next(), "key", 1))
            .addField(field(expect(",").next(), "value", 2));
    expect(">");
    entry.getOptionsBuilder().setMapEntry(true);
    return entry;
  }

  /** Of a field's options only its default changes what is read. */
  private void options(FieldDescriptorProto.Builder field) {
    for (int depth = 1; depth > 0; ) {
      String token = next();
      if (depth == 1 && token.equals("default") && accept("=")) {
        field.setDefaultValue(defaultValue(field, next()));
      }
      depth +=
          token.equals("[") || token.equals("{")
              ? 1
              : token.equals("]") || token.equals("}") ? -1 : 0;
    }
  }

  private static String defaultValue(FieldDescriptorProto.Builder field, String token) {
    if (!field.hasType() || field.getType() != FieldDescriptorProto.Type.TYPE_STRING) {
      return unquoted(token);
    }
    try {
      return com.google.protobuf.TextFormat.unescapeBytes(unquoted(token)).toStringUtf8();
    } catch (IOException e) {
      throw unexpected(token, "a default with valid escapes");
    }
  }

  private EnumDescriptorProto.Builder enumeration() {
    EnumDescriptorProto.Builder values = EnumDescriptorProto.newBuilder().setName(next());
    expect("{");
    while (!accept("}")) {
      if (accept("option") || accept("reserved")) {
        skipStatement();
      } else if (!accept(";")) {
        values.addValueBuilder().setName(next()).setNumber(Integer.decode(expect("=").next()));
        skipStatement();
      }
    }
    return values;
  }

  /** Up to its semicolon, or to the end of its block. */
  private void skipStatement() {
    int depth = 0;
    while (true) {
      String token = next();
      depth +=
          token.equals("[") || token.equals("{")
              ? 1
              : token.equals("]") || token.equals("}") ? -1 : 0;
      if (depth <= 0 && (token.equals(";") || token.equals("}"))) {
        return;
      }
    }
  }

  private static String unquoted(String token) {
    return token.length() > 1 && (token.startsWith("\"") || token.startsWith("'"))
        ? token.substring(1, token.length() - 1)
        : token;
  }

  private String next() {
    if (tokens.isEmpty()) {
      throw new IllegalArgumentException("it is cut short");
    }
    return tokens.remove();
  }

  private boolean accept(String token) {
    boolean isNext = token.equals(tokens.peek());
    if (isNext) {
      tokens.remove();
    }
    return isNext;
  }

  private ProtobufDescriptors expect(String token) {
    if (!accept(token)) {
      throw unexpected(next(), "'" + token + "'");
    }
    return this;
  }

  private static IllegalArgumentException unexpected(String found, String wanted) {
    return new IllegalArgumentException("expected " + wanted + ", found '" + found + "'");
  }
}
