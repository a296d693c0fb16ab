package dev.weir.core.origin;

import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Node;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import java.util.List;
import java.util.Set;

/** Builds a table from other tables. */
public interface Product extends Origin {
  /** The key that gives {@link #aligned}. */
  OriginType.Key ALIGN =
      new OriginType.Key(
          "align",
          OriginType.Value.TEXTS,
          "Tables that the query reads as of one moment: the lowest of their watermarks.");

  /** The tables that it is built from, each one of those known. */
  List<String> inputs(Engine engine, Set<String> known);

  /** Those of its inputs that it reads as of one moment: the lowest of their watermarks. */
  default List<Node> aligned() {
    return List.of();
  }

  /**
   * Whether it needs each version of its inputs' rows, which the lake then keeps until it is built.
   */
  default boolean readsLogs() {
    return false;
  }

  /** How its rows depend on the clock. */
  default ClockUse clockUse(Engine engine) {
    return ClockUse.NONE;
  }

  /** The table's rows. They may be lazy, and valid only until other tables are bound. */
  Dataset build(EngineSession bench, Tables tables, ProductHistory past);
}
