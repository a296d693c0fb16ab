package dev.weir.duckdb;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineProvider;

/** Opens the embedded engine, which is DuckDB inside this process. */
public final class DuckDbProvider implements EngineProvider {
  @Override
  public String name() {
    return "duckdb";
  }

  @Override
  public void warmUp() {
    DuckDbConnectionPool.loadDriver();
  }

  @Override
  public Engine open(Scratch scratch, long memoryBytes, Progress progress) {
    return new DuckDbEngine(scratch, memoryBytes, progress);
  }
}
