package dev.weir.spark;

import dev.weir.core.Scratch;
import dev.weir.core.engine.Cluster;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineWriter;
import dev.weir.core.engine.Materialized;
import dev.weir.core.engine.QueryReferences;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.SqlLog;
import dev.weir.core.engine.TableName;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Runs the SQL tree on Spark, in a session of its own. */
final class SparkEngine implements Engine {

  private static final String TRY = Position.RESERVED_PREFIX + "try";

  private final SparkSession spark;
  private final @Nullable EngineWriter writer;
  private final DataFrameBuilder frames;
  private final List<Dataset<?>> cached = new ArrayList<>();

  /** Only if the executors share the scratch folder can it write files. Otherwise it caches. */
  SparkEngine(SparkSession users, Scratch scratch, boolean isScratchShared) {
    this.spark = SparkSessions.cloneOf(users);
    this.writer = isScratchShared ? new SparkParquetWriter(this, scratch) : null;
    this.frames = new DataFrameBuilder(spark, scratch);
  }

  void set(String setting, String value) {
    spark.conf().set(setting, value);
  }

  /** Returns a relation with the rows of a frame of any session. */
  Relation adopt(Dataset<org.apache.spark.sql.Row> frame) {
    Dataset<org.apache.spark.sql.Row> own = SparkSessions.move(frame, spark);
    for (StructField field : own.schema().fields()) {
      // A collation would make unequal texts equal.
      if (field.dataType() instanceof StringType
          && !field.dataType().equals(DataTypes.StringType)) {
        var plain = own.col(SparkDialect.quoted(field.name())).cast(DataTypes.StringType);
        own = own.withColumn(field.name(), plain);
      }
    }
    return frames.adopt(own);
  }

  /** Keeps a frame's rows on the executors until this engine is closed. */
  synchronized <T> Dataset<T> cache(Dataset<T> frame) {
    cached.add(frame);
    return frame.persist();
  }

  /** Runs work on a relation's frame, and translates any error. */
  <T> T with(Relation relation, Function<Dataset<org.apache.spark.sql.Row>, T> work) {
    long started = System.nanoTime();
    try {
      return SparkErrors.guarded(() -> work.apply(frames.of(relation)));
    } finally {
      SqlLog.finished(started, "", () -> frames.dialect().print(relation));
    }
  }

  @Override
  public void bind(TableName name, Relation relation) {
    var unused =
        SparkErrors.guarded(Executors.callable(() -> frames.bind(name.toString(), relation)));
  }

  @Override
  public Schema describe(Relation relation) {
    return SparkErrors.guarded(() -> frames.describe(relation));
  }

  @Override
  public void query(Relation relation, Consumer<Row> rows) {
    var unused =
        with(
            relation,
            frame -> {
              var row = SparkValues.rowsOf(frame);
              frame
                  .toLocalIterator()
                  .forEachRemaining(each -> rows.accept(row.apply(SparkValues.of(each))));
              return true;
            });
  }

  @Override
  public List<Row> rows(Relation relation) {
    return with(
        relation,
        frame ->
            frame.collectAsList().stream()
                .map(SparkValues::of)
                .map(SparkValues.rowsOf(frame))
                .toList());
  }

  @Override
  public Materialized materialize(Relation relation) {
    return writer != null
        ? writer.writeWorkingFile(relation).materialized()
        : with(relation, frame -> new Materialized(frames.adopt(cache(frame)), frame.count()));
  }

  @Override
  public Optional<EngineWriter> writer() {
    return Optional.ofNullable(writer);
  }

  @Override
  public QueryReferences inspect(String query) {
    return SparkQueryInspector.of(query, sql -> SparkErrors.guarded(() -> parse(sql)));
  }

  /** The parser takes its settings from the thread's session, so ours is lent to it. */
  private Object parse(String sql) {
    ParserInterface parser = spark.sessionState().sqlParser();
    return SQLConf.withExistingConf(
        spark.sessionState().conf(), () -> SparkErrors.guarded(() -> parser.parseQuery(sql)));
  }

  @Override
  public String print(Expr expr) {
    return frames.dialect().print(expr);
  }

  @Override
  public Optional<Expr> nullOnError(Expr value) {
    // Spark has the operation, on which its try_ functions are built, but no name for it in SQL.
    spark
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(TRY, arguments -> new TryEval(arguments.head()), "built-in");
    return Optional.of(new Expr.UserSql(TRY + "(" + print(value) + ")"));
  }

  @Override
  public Optional<Cluster> cluster() {
    return Optional.of(new SparkCluster(this));
  }

  @Override
  public synchronized void close() {
    // The latest goes first, or Spark would plan again those that were built on the others.
    Collections.reverse(cached);
    cached.forEach(Dataset::unpersist);
    cached.clear();
  }
}
