package dev.weir.kafka.rows;

import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.core.settings.Settings;
import dev.weir.kafka.broker.KafkaTopic;
import dev.weir.kafka.raw.KafkaMessage;
import dev.weir.kafka.raw.RawCopyReader;
import dev.weir.kafka.raw.SchemaIdPrefix;
import dev.weir.kafka.registry.RegisteredSchema;
import dev.weir.kafka.registry.SchemaRegistryClient;
import dev.weir.kafka.registry.SchemaRegistrySettings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Holds the schemas that the registry knows now, but did not know when a raw copy was made.
 *
 * @param found by id
 */
record LateRegisteredSchemas(Map<String, RegisteredSchema> found, List<String> notes) {
  static final LateRegisteredSchemas NONE = new LateRegisteredSchemas(Map.of(), List.of());

  /** A registry that is down only leaves a note, since a replay must work without one. */
  static LateRegisteredSchemas of(DataFile file, KafkaTopic topic, Settings project) {
    SchemaRegistrySettings address = topic.registry();
    if (address == null) {
      return NONE;
    }
    SchemaRegistryClient registry = new SchemaRegistryClient(address, project, topic.timeout());
    Map<String, RegisteredSchema> found = new HashMap<>();
    for (Map.Entry<String, String> id : lacking(file, topic).entrySet()) {
      try {
        registry.schema(id.getKey(), id.getValue()).ifPresent(late -> found.put(late.id(), late));
      } catch (WeirException down) {
        return new LateRegisteredSchemas(
            found, List.of("the registry could not be asked again for schema " + id.getKey()));
      }
    }
    return new LateRegisteredSchemas(found, List.of());
  }

  /** Returns the subject of each schema id that the raw copy has no schema for. */
  private static Map<String, String> lacking(DataFile file, KafkaTopic topic) {
    Map<String, String> ids = new LinkedHashMap<>();
    try (RawCopyReader range = new RawCopyReader(file)) {
      for (KafkaMessage message = range.next(); message != null; message = range.next()) {
        SchemaIdPrefix value = SchemaIdPrefix.ofValue(message);
        if (value != null) {
          ids.put(value.id(), topic.valueSubject());
        }
        SchemaIdPrefix key = topic.hasIntegerKeys() ? null : SchemaIdPrefix.ofKey(message);
        if (key != null) {
          ids.putIfAbsent(key.id(), topic.keySubject());
        }
      }
      ids.keySet().removeAll(range.schemas().keySet());
    }
    return ids;
  }
}
