package dev.weir.formats.avro;

import dev.weir.formats.typed.ColumnDecoder;
import dev.weir.formats.typed.SchemaLimits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Reads Avro values that come without a container, such as those of messages. */
public final class AvroMessageReader {
  private final Schema schema;
  private final Map<String, ColumnDecoder<Object>> columns;
  private final GenericDatumReader<Object> reader;
  private @Nullable BinaryDecoder input;

  /** The last of the {@code definitions} is the values' schema, which may name the others. */
  public AvroMessageReader(List<String> definitions, SchemaLimits limits) {
    Schema.Parser parser =
        new Schema.Parser(org.apache.avro.NameValidator.NO_VALIDATION).setValidateDefaults(false);
    definitions.subList(0, definitions.size() - 1).forEach(parser::parse);
    this.schema = parser.parse(definitions.get(definitions.size() - 1));
    this.columns = new AvroDecoders(limits).columns(schema);
    this.reader = AvroFileReader.datumReader(schema);
  }

  public Map<String, ColumnDecoder<Object>> columns() {
    return columns;
  }

  /** Returns the value that the columns' decoders read. A lone {@code bytes} has no length. */
  public @Nullable Object read(byte[] bytes, int from) throws IOException {
    if (schema.getType() == Schema.Type.BYTES) {
      return ByteBuffer.wrap(bytes, from, bytes.length - from);
    }
    input = DecoderFactory.get().binaryDecoder(bytes, from, bytes.length - from, input);
    Object value;
    try {
      value = reader.read(null, input);
    } catch (RuntimeException | OutOfMemoryError e) {
      // The library allocates whatever a corrupt length asks for.
      throw new IOException(e);
    }
    if (!input.isEnd()) {
      throw new IOException("bytes are left over");
    }
    return value;
  }
}
