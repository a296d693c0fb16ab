package dev.weir.core.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts between nodes and the maps, lists and values that JSON holds. */
final class NodeConversion {
  private NodeConversion() {}

  static Node toNode(String location, @Nullable Object value) {
    if (value instanceof Node given) {
      return given;
    }
    if (value instanceof List<?> items) {
      return Node.list(location, items.stream().map(item -> toNode(location, item)).toList());
    }
    if (value instanceof Map<?, ?> members) {
      List<Node.Entry> entries = new ArrayList<>();
      members.forEach(
          (key, member) ->
              entries.add(new Node.Entry(toNode(location, key), toNode(location, member))));
      return Node.map(location, entries);
    }
    Node.Kind kind =
        value instanceof Boolean
            ? Node.Kind.BOOLEAN
            : value instanceof Number ? Node.Kind.NUMBER : Node.Kind.TEXT;
    return Node.scalar(location, value == null ? Node.Kind.NULL : kind, String.valueOf(value));
  }

  static @Nullable Object toPlain(Node node) {
    return switch (node.kind()) {
      case NULL -> null;
      case BOOLEAN -> node.bool();
      case NUMBER -> node.asNumber().map(Object.class::cast).orElse(node.written());
      case TEXT -> node.text();
      case LIST -> node.items().stream().map(NodeConversion::toPlain).toList();
      case MAP -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        node.members().forEach((key, value) -> members.put(key, toPlain(value)));
        yield members;
      }
    };
  }
}
