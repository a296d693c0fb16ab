package dev.weir.kafka.decode;

import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.formats.avro.AvroMessageReader;
import dev.weir.formats.debezium.RowSchema;
import dev.weir.formats.typed.SchemaLimits;
import dev.weir.formats.typed.UnfitValueException;
import dev.weir.kafka.raw.SchemaIdPrefix;
import dev.weir.kafka.registry.RegisteredSchema;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Creates the decoder for each schema of one raw copy, once. */
public final class DecoderCache {
  private final DataFile file;
  private final Map<String, RegisteredSchema> schemas;
  private final Map<List<?>, MessageDecoder> made = new HashMap<>();

  /** The {@code schemas} may grow as the copy is read. */
  public DecoderCache(DataFile file, Map<String, RegisteredSchema> schemas) {
    this.file = file;
    this.schemas = schemas;
  }

  /**
   * Returns the decoder for a prefix, after reading any Protobuf message indexes from it.
   *
   * @throws UnfitValueException if it names no known schema, or no message of one
   * @throws WeirException if the schema itself cannot be read
   */
  public MessageDecoder of(SchemaIdPrefix frame) {
    RegisteredSchema schema = schemas.get(frame.id());
    if (schema == null) {
      throw new UnfitValueException(
          "the schema id " + frame.id() + ", which no 'schema_registry' knew");
    }
    try {
      List<Integer> indexes = schema.type().equals("PROTOBUF") ? frame.indexes() : List.of();
      return made.computeIfAbsent(List.of(frame.id(), indexes), unused -> make(schema, indexes));
    } catch (IOException e) {
      throw new UnfitValueException(e.getMessage() + " after its schema id");
    }
  }

  private MessageDecoder make(RegisteredSchema schema, List<Integer> indexes) {
    String name = "schema " + schema.id();
    SchemaLimits limits = new SchemaLimits(new DataFile(file.path(), name));
    try {
      return switch (schema.type()) {
        case "AVRO" -> new AvroDecoder(schema, limits);
        case "PROTOBUF" -> new ProtobufDecoder(ProtobufLinker.message(schema, indexes), limits);
        case "JSON" -> new JsonSchemaDecoder(schema);
        default -> throw new IllegalArgumentException("Weir reads AVRO, PROTOBUF and JSON");
      };
    } catch (WeirException | UnfitValueException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw WeirException.badData(
          name + " cannot be read as " + schema.type() + ": " + e.getMessage());
    }
  }

  private static final class AvroDecoder implements MessageDecoder {
    private final AvroMessageReader values;
    private final String definition;

    AvroDecoder(RegisteredSchema schema, SchemaLimits limits) {
      List<String> references =
          schema.references().stream().map(RegisteredSchema.Reference::schema).toList();
      this.values = new AvroMessageReader(Sql.concat(references, List.of(schema.schema())), limits);
      this.definition = schema.schema();
    }

    @Override
    public RowSchema encodings(boolean isOfEvent) {
      return RowSchema.ofAvro(definition, isOfEvent);
    }

    @Override
    public Schema fields() {
      return MessageDecoder.schemaOf(values.columns());
    }

    @Override
    public Map<String, @Nullable Object> read(byte[] bytes, int from) throws IOException {
      Object value = values.read(bytes, from);
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      try {
        values.columns().forEach((name, column) -> fields.put(name, column.read(value)));
      } catch (NumberFormatException emptyDecimal) {
        throw new IOException(emptyDecimal);
      }
      return fields;
    }
  }
}
