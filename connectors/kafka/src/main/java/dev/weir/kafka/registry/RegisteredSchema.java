package dev.weir.kafka.registry;

import java.io.Serializable;
import java.util.List;

/**
 * A registry's schema with all that it refers to, as a raw copy keeps it.
 *
 * @param type AVRO, PROTOBUF or JSON
 * @param references each after those that it needs itself
 */
public record RegisteredSchema(String id, String type, String schema, List<Reference> references)
    implements Serializable {
  /** A schema that another knows by this name. */
  public record Reference(String name, String schema) implements Serializable {}
}
