package dev.weir.core.origin;

import dev.weir.core.config.Node;
import java.util.List;
import java.util.ServiceLoader;

/** Reads one kind of {@code from}. Implementations are found by {@link java.util.ServiceLoader}. */
public interface OriginType {
  /** Returns the key that selects it, and then those that may stand beside that one. */
  List<Key> keys();

  default String key() {
    return keys().get(0).name();
  }

  /** Reads a {@code from} that has no other keys than these. */
  Origin configure(Node from);

  /**
   * A key under {@code from}, as the parser, the reference and the JSON Schema know it.
   *
   * @param doc what it means, in Markdown
   */
  record Key(String name, Value value, String doc) {}

  enum Value {
    TEXT,
    TEXTS,
    FLAG,
    COUNT,
    MAP,
    ANY
  }

  static List<OriginType> all() {
    // The search is made only once, because it opens every jar.
    final class Found {
      static final List<OriginType> ALL =
          ServiceLoader.load(OriginType.class, OriginType.class.getClassLoader()).stream()
              .map(ServiceLoader.Provider::get)
              .toList();
    }
    return Found.ALL;
  }
}
