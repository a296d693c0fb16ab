package dev.weir.interop.export;

import java.util.LinkedHashMap;
import java.util.Map;

/** Starts maps that keep their keys in the order in which people read them. */
final class OrderedMap {
  private OrderedMap() {}

  static Map<String, Object> of(String key, Object value) {
    return new LinkedHashMap<>(Map.of(key, value));
  }

  static Map<String, Object> of(String key, Object value, String second, Object secondValue) {
    Map<String, Object> map = of(key, value);
    map.put(second, secondValue);
    return map;
  }
}
