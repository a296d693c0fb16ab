package dev.weir.formats.debezium;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads MongoDB's Extended JSON, which wraps a value in an object that names its type. */
final class ExtendedJson {
  private ExtendedJson() {}

  /** Returns a value with plain JSON for its ids, numbers and dates, at any depth. */
  static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(ExtendedJson::plain).toList();
    }
    if (!(value instanceof Map<?, ?> members)) {
      return value;
    }
    Map<String, @Nullable Object> all = new LinkedHashMap<>();
    members.forEach((name, member) -> all.put(String.valueOf(name), plain(member)));
    if (all.size() != 1) {
      return all;
    }
    String type = all.keySet().iterator().next();
    Object inner = all.get(type);
    return switch (type) {
      case "$oid" -> inner;
      case "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal" -> number(inner);
      case "$date" ->
          inner instanceof JsonTree.Numeral millis && millis.digits().matches("-?[0-9]{1,18}")
              ? Instant.ofEpochMilli(Long.parseLong(millis.digits())).toString()
              : inner;
      default -> all;
    };
  }

  /** NaN and the infinities are no numbers in JSON, so they stay text. */
  private static @Nullable Object number(@Nullable Object value) {
    return value instanceof String text
            && text.matches("-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?")
        ? new JsonTree.Numeral(text)
        : value;
  }
}
