package dev.weir.kafka;

import dev.weir.core.WeirException;
import dev.weir.core.contract.Settings;
import dev.weir.core.source.DataFile;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The schemas that no registry knew when a range was taken, and that one knows now.
 *
 * @param found by id
 */
record LateSchemas(Map<String, KeptSchema> found, List<String> notes) {
  static final LateSchemas NONE = new LateSchemas(Map.of(), List.of());

  /** A registry that is down only leaves a note, since a replay must work without one. */
  static LateSchemas of(DataFile file, KafkaTopic topic, Settings project) {
    RegistryAddress address = topic.registry();
    if (address == null) {
      return NONE;
    }
    Registry registry = new Registry(address, project, topic.timeout());
    Map<String, KeptSchema> found = new HashMap<>();
    for (Map.Entry<String, String> id : lacking(file, topic).entrySet()) {
      try {
        registry
            .schema(id.getKey(), id.getValue())
            .ifPresent(schema -> found.put(schema.id(), schema));
      } catch (WeirException down) {
        return new LateSchemas(
            found, List.of("the registry could not be asked again for schema " + id.getKey()));
      }
    }
    return new LateSchemas(found, List.of());
  }

  /** Each id with its subject. */
  private static Map<String, String> lacking(DataFile file, KafkaTopic topic) {
    Map<String, String> ids = new LinkedHashMap<>();
    try (RangeReader range = new RangeReader(file)) {
      for (Message message = range.next(); message != null; message = range.next()) {
        Frame value = Frame.ofValue(message);
        if (value != null) {
          ids.put(value.id(), topic.valueSubject());
        }
        Frame key = topic.hasIntegerKeys() ? null : Frame.ofKey(message);
        if (key != null) {
          ids.putIfAbsent(key.id(), topic.keySubject());
        }
      }
      ids.keySet().removeAll(range.schemas().keySet());
    }
    return ids;
  }
}
