package dev.weir.core.engine;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.nio.file.Path;
import java.time.Instant;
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
  private final Map<String, SqlReads> inspected = new HashMap<>();
  private final Map<String, ClockUse> clockUses = new HashMap<>();
  private @Nullable Engine engine;

  public LazyEngine(Supplier<Engine> opener) {
    this(opener, false);
  }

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
  public void setTime(Instant now) {
    engine().setTime(now);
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
  public WrittenFile write(Relation relation, Path file) {
    return engine().write(relation, file);
  }

  @Override
  public List<WrittenFile> store(Relation relation, TableFiles files) {
    return engine().store(relation, files);
  }

  @Override
  public SqlReads inspect(String query) {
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
  public void streamLongs(Relation rows, Expr value, LongSink sink) {
    engine().streamLongs(rows, value, sink);
  }

  @Override
  public Map<String, ColumnStatistics> statistics(
      Relation.ParquetFiles files, List<Field> columns) {
    return engine().statistics(files, columns);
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
