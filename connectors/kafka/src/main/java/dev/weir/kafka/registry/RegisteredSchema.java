package dev.weir.kafka.registry;

import java.io.Serializable;
import java.util.List;

/**
 * A schema from the registry with all the schemas that it refers to. A raw copy stores it as JSON.
 *
 * @param type AVRO, PROTOBUF or JSON
 * @param references in an order in which each follows those that it needs
 */
public record RegisteredSchema(String id, String type, String schema, List<Reference> references)
    implements Serializable {
  /** A schema that another knows by this name. */
  public record Reference(String name, String schema) implements Serializable {}
}
