package dev.weir.core.engine;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens an engine when it is first used, so that work without a query does not pay for one. */
public final class LazyEngine implements Engine {
  private final Supplier<Engine> opener;
  private final boolean isCluster;
  private final Map<String, QueryReferences> inspected = new HashMap<>();
  private final Map<String, ClockUse> clockUses = new HashMap<>();
  private @Nullable Engine engine;

  public LazyEngine(Supplier<Engine> opener, boolean isCluster) {
    this.isCluster = isCluster;
    this.opener = opener;
  }

  private synchronized Engine engine() {
    if (engine == null) {
      engine = opener.get();
    }
    return engine;
  }

  @Override
  public void bind(TableName name, Relation relation) {
    engine().bind(name, relation);
  }

  @Override
  public Optional<Expr> nullOnError(Expr value) {
    return engine().nullOnError(value);
  }

  @Override
  public Optional<SettableClock> sqlClock() {
    return engine().sqlClock();
  }

  @Override
  public Schema describe(Relation relation) {
    return engine().describe(relation);
  }

  @Override
  public void query(Relation relation, Consumer<Row> rows) {
    engine().query(relation, rows);
  }

  @Override
  public List<Row> rows(Relation relation) {
    return engine().rows(relation);
  }

  @Override
  public Materialized materialize(Relation relation) {
    return engine().materialize(relation);
  }

  @Override
  public Optional<EngineWriter> writer() {
    return engine().writer();
  }

  @Override
  public QueryReferences inspect(String query) {
    return inspected.computeIfAbsent(query, engine()::inspect);
  }

  @Override
  public ClockUse clockUse(String query) {
    return clockUses.computeIfAbsent(query, engine()::clockUse);
  }

  @Override
  public String print(Expr expr) {
    return engine().print(expr);
  }

  @Override
  public Optional<ColumnScanner> columnScanner() {
    return engine().columnScanner();
  }

  @Override
  public Optional<Cluster> cluster() {
    return isCluster ? engine().cluster() : Optional.empty();
  }

  @Override
  public synchronized void close() {
    if (engine != null) {
      engine.close();
    }
  }
}
