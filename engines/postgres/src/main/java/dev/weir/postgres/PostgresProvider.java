package dev.weir.postgres;

import dev.weir.core.engine.Engine;
import dev.weir.core.pushdown.PushdownEngine;
import dev.weir.core.pushdown.PushdownProvider;
import dev.weir.core.pushdown.RemoteDatabase;

/** Opens the engine that runs checks inside PostgreSQL. */
public final class PostgresProvider implements PushdownProvider {
  @Override
  public String database() {
    return "postgresql";
  }

  @Override
  public PushdownEngine open(RemoteDatabase database, Engine local) {
    return new PostgresEngine(database, local);
  }
}
