package dev.weir.core.check;

import dev.weir.core.config.Node;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a Great Expectations suite spelled a check, which results repeat.
 *
 * @param config its type, kwargs, meta and the like, with parameters filled in
 * @param suite the suite's name
 * @param parameters all that the suite ran with
 */
public record Expectation(Node config, String suite, Map<String, Node> parameters) {

  /** A value in a form that JSON holds, which has infinity only as text. */
  public static @Nullable Object plain(Node node) {
    if (node.kind() == Node.Kind.MAP) {
      Map<String, @Nullable Object> members = new LinkedHashMap<>();
      for (Node.Entry entry : node.entries()) {
        members.put(entry.key().text(), plain(entry.value()));
      }
      return members;
    }
    return switch (node.kind()) {
      case LIST -> node.items().stream().map(Expectation::plain).toList();
      case BOOLEAN -> node.bool();
      case NUMBER -> node.asNumber().isPresent() ? node.number() : node.text();
      default -> node.isNull() ? null : node.text();
    };
  }
}
