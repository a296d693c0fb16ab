package dev.weir.core.origin;

import dev.weir.core.check.Dataset;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Node;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** An origin that builds its table from other tables. */
public non-sealed interface Product extends Origin {
  OriginType.Key ALIGN =
      new OriginType.Key(
          "align",
          OriginType.Value.TEXTS,
          "Tables that the query reads as of one moment: the lowest of their watermarks.");

  @Override
  default Optional<Product> asProduct() {
    return Optional.of(this);
  }

  @Override
  List<String> inputs(Engine engine, Set<String> known);

  /** Returns the entry of {@code from} that says how it is built. */
  Declaration declaration();

  /** Holds an entry such as {@code vault: {hub: customer}}. */
  record Declaration(String key, Node value) {}

  /** Returns the query that builds it, if a user wrote one. */
  default Optional<Ref.Code> query() {
    return Optional.empty();
  }

  /** Returns the path of its {@code sql_file} from the project's folder, if it has one. */
  default Optional<String> queryFile() {
    return query().flatMap(code -> code.node().wholeFile());
  }

  /** Returns how its rows depend on the clock. */
  default ClockUse clockUse(Engine engine) {
    return ClockUse.NONE;
  }

  /**
   * Returns the table's rows. They may be lazy, and are valid only until other tables are bound.
   */
  Dataset build(EngineSession session, Tables tables, ProductHistory past);

  /**
   * For a product that keeps what it has once built, and so {@link #readsLogs}: returns a test that
   * is true of its rows which only erased rows of its inputs account for.
   *
   * @param erased gives all erased versions of an input's rows, and {@code kept} all the others
   */
  default Function<Schema, Expr> erasedRows(
      EngineSession session,
      Function<String, Optional<ProductHistory.Log>> erased,
      Function<String, Optional<ProductHistory.Log>> kept) {
    return columns -> Sql.FALSE;
  }
}
