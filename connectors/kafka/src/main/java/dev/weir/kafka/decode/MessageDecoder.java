package dev.weir.kafka.decode;

import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import dev.weir.formats.debezium.RowSchema;
import dev.weir.formats.typed.ColumnDecoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes the values of one schema. */
public interface MessageDecoder {
  /** The type of a field that the schema leaves open. */
  Type ANY = Type.foreign("any");

  Schema fields();

  static Schema schemaOf(Map<String, ? extends ColumnDecoder<?>> columns) {
    List<Field> fields = new ArrayList<>();
    columns.forEach((name, column) -> fields.add(new Field(name, column.typeOr(ANY))));
    return new Schema(fields);
  }

  /** Returns how a connector has encoded the fields, or those of the row inside an event. */
  default RowSchema encodings(boolean isOfEvent) {
    return RowSchema.NONE;
  }

  /** Returns whether the values are JSON text, which the JSON reader handles instead of this. */
  default boolean isJson() {
    return false;
  }

  /**
   * Decodes a value into its fields. Each is text that casts exactly to the field's type, or a list
   * or map of such text.
   *
   * @throws IOException if the bytes are no value of the schema
   */
  Map<String, @Nullable Object> read(byte[] bytes, int from) throws IOException;
}
