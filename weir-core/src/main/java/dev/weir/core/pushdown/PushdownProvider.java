package dev.weir.core.pushdown;

import dev.weir.core.engine.Engine;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * Opens the {@link PushdownEngine} of one kind of database. It is found by {@link ServiceLoader}.
 */
public interface PushdownProvider {
  /** Returns the kind of database as a JDBC URL names it, such as {@code postgresql}. */
  String database();

  /** Opens an engine that leaves to the {@code local} one what the database cannot compute. */
  PushdownEngine open(RemoteDatabase database, Engine local);

  static Optional<PushdownProvider> find(String database) {
    return ServiceLoader.load(PushdownProvider.class, PushdownProvider.class.getClassLoader())
        .stream()
        .map(ServiceLoader.Provider::get)
        .filter(provider -> provider.database().equals(database))
        .findFirst();
  }
}
