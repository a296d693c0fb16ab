package dev.weir.duckdb;

import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.testkit.ShapingKit;
import dev.weir.testkit.TableScanKit;
import dev.weir.testkit.UserSqlKit;

/** Runs the part of the kit that does not take DuckDB's own answers for the right ones. */
class DuckDbKitTest implements TableScanKit, ShapingKit, UserSqlKit {
  @Override
  public EngineSession open() {
    return EngineSettings.DEFAULT.open(Scratch::temporary);
  }
}
