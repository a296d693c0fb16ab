package dev.weir.core.engine;

import dev.weir.core.Names;
import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** Opens one kind of engine. It is found by {@link ServiceLoader}. */
public interface EngineProvider {
  String DEFAULT = "duckdb";

  /** Returns the name that {@code --engine} takes. */
  String name();

  /**
   * Opens an engine that spills into the scratch folder, and has an {@link EngineWriter}.
   *
   * @param memoryBytes the most memory to use, or 0 to let the engine choose
   */
  Engine open(Scratch scratch, long memoryBytes, Progress progress);

  /** Tells whether its engines have a {@link Cluster}, without opening one. */
  default boolean isCluster() {
    return false;
  }

  /** Does the slow part of a first {@link #open} ahead of time. Another thread may call it. */
  default void warmUp() {}

  static EngineProvider named(String name) {
    List<String> known = new ArrayList<>();
    for (EngineProvider provider :
        ServiceLoader.load(EngineProvider.class, EngineProvider.class.getClassLoader())) {
      if (provider.name().equals(name)) {
        return provider;
      }
      known.add(provider.name());
    }
    throw WeirException.invalid("Unknown engine '" + name + "'. " + Names.suggest(name, known));
  }
}
