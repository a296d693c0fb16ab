package dev.weir.kafka.decode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.core.Json;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import dev.weir.formats.typed.TypedBatch;
import dev.weir.kafka.registry.RegisteredSchema;
import dev.weir.kafka.registry.SchemaRegistryClient;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes the names and types of fields from a JSON Schema. It does not validate values. */
final class JsonSchemaDecoder implements MessageDecoder {
  private static final int MOST_HOPS = 10;

  private final Map<String, JsonNode> documents = new HashMap<>();
  private final Schema fields;

  /** A part of a schema, with the document in which its references start. */
  private record Part(JsonNode node, JsonNode document) {}

  JsonSchemaDecoder(RegisteredSchema schema) throws IOException {
    for (RegisteredSchema.Reference reference : schema.references()) {
      documents.put(reference.name(), SchemaRegistryClient.JSON.readTree(reference.schema()));
    }
    JsonNode root = SchemaRegistryClient.JSON.readTree(schema.schema());
    Map<String, Field> found = new LinkedHashMap<>();
    for (Part whole : alternatives(new Part(root, root))) {
      for (Map.Entry<String, JsonNode> property : whole.node().path("properties").properties()) {
        Field field =
            new Field(property.getKey(), type(new Part(property.getValue(), whole.document())));
        found.merge(
            field.name(),
            field,
            (one, other) -> one.equals(other) ? one : new Field(one.name(), ANY));
      }
    }
    this.fields = new Schema(List.copyOf(found.values()));
  }

  /** Returns the part, and every part that it refers to or combines. */
  private Set<Part> alternatives(Part start) {
    Set<Part> all = new LinkedHashSet<>(List.of(start));
    for (int hop = 0; hop < MOST_HOPS; hop++) {
      for (Part part : List.copyOf(all)) {
        String[] target = part.node().path("$ref").asText().split("#", 2);
        JsonNode document = target[0].isEmpty() ? part.document() : documents.get(target[0]);
        if (part.node().has("$ref") && document != null) {
          boolean hasPointer = target.length == 2 && target[1].startsWith("/");
          all.add(new Part(hasPointer ? document.at(target[1]) : document, document));
        }
        for (String combination : List.of("allOf", "anyOf", "oneOf")) {
          part.node().path(combination).forEach(each -> all.add(new Part(each, part.document())));
        }
      }
    }
    return all;
  }

  private Type type(Part property) {
    Set<String> names = new HashSet<>();
    for (Part part : alternatives(property)) {
      JsonNode type = part.node().path("type");
      type.forEach(each -> names.add(each.asText()));
      names.add(type.asText());
    }
    names.removeAll(Set.of("", "null"));
    return switch (names.size() == 1 ? names.iterator().next() : "") {
      case "string" -> Type.TEXT;
      case "boolean" -> Type.BOOLEAN;
      case "integer" -> Type.BIGINT;
      case "number" -> Type.DOUBLE;
      case "array" -> Type.list(ANY);
      case "object" -> Type.struct(List.of());
      default -> ANY;
    };
  }

  @Override
  public Schema fields() {
    return fields;
  }

  @Override
  public boolean isJson() {
    return true;
  }

  /** Reads a message key that is a single string or number. */
  @Override
  public Map<String, @Nullable Object> read(byte[] bytes, int from) throws IOException {
    try (com.fasterxml.jackson.core.JsonParser parser =
        Json.FACTORY.createParser(bytes, from, bytes.length - from)) {
      if (parser.nextToken() == null || !parser.currentToken().isScalarValue()) {
        throw new IOException("no single value");
      }
      return Collections.singletonMap(TypedBatch.LONE_COLUMN, parser.getValueAsString());
    }
  }
}
