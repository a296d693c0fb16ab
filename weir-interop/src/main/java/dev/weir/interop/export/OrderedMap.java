package dev.weir.interop.export;

import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** A JSON or YAML object that keeps its keys in the order in which they were added. */
final class OrderedMap extends LinkedHashMap<String, Object> {
  static OrderedMap of(String key, @Nullable Object value) {
    return new OrderedMap().with(key, value);
  }

  /** Adds the key, unless its value is null. */
  OrderedMap with(String key, @Nullable Object value) {
    return withIf(value != null, key, value);
  }

  OrderedMap withIf(boolean isWanted, String key, @Nullable Object value) {
    if (isWanted) {
      put(key, value);
    }
    return this;
  }
}
