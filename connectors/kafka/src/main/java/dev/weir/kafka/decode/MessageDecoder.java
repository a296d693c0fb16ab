package dev.weir.kafka.decode;

import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes the values of one schema. */
public interface MessageDecoder {
  /** The type of a field that the schema leaves open. */
  Type ANY = Type.foreign("any");

  Schema fields();

  /** Whether its values are JSON text, which is read as any JSON is and never by {@link #read}. */
  default boolean isJson() {
    return false;
  }

  /**
   * By field: text that casts exactly to its type, or lists and maps of such text.
   *
   * @throws IOException if the bytes are no value of the schema
   */
  Map<String, @Nullable Object> read(byte[] bytes, int from) throws IOException;
}
