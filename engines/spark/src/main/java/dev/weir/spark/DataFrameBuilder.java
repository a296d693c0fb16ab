package dev.weir.spark;

import dev.weir.core.Scratch;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.TableScan;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Turns relations into data frames. Files, and frames that it is given, become views. */
final class DataFrameBuilder {
  private final SparkSession spark;
  private final SparkParquetReader parquet;
  private final SparkDialect dialect;
  private final Map<Relation, Relation.UserQuery> views = new HashMap<>();
  private final Map<Relation, Schema> schemas = new ConcurrentHashMap<>();
  private final AtomicInteger viewCount = new AtomicInteger();

  DataFrameBuilder(SparkSession spark, Scratch scratch) {
    this.spark = spark;
    this.parquet = new SparkParquetReader(spark, scratch);
    this.dialect = new SparkDialect(this, new SparkFunctions(spark));
  }

  Dataset<Row> of(Relation relation) {
    return spark.sql(dialect.print(relation));
  }

  SparkDialect dialect() {
    return dialect;
  }

  Schema describe(Relation relation) {
    if (relation instanceof Relation.Empty empty) {
      return empty.schema();
    }
    // This avoids computeIfAbsent, because printing one relation describes its source.
    Schema schema = schemas.get(relation);
    if (schema == null) {
      schema = SparkTypes.schema(of(relation).schema());
      schemas.put(relation, schema);
    }
    return schema;
  }

  void bind(String name, Relation relation) {
    of(relation).createOrReplaceTempView(SparkDialect.quoted(name));
    schemas.clear();
  }

  /** Returns a relation with the rows of a frame of this session. */
  Relation.UserQuery adopt(Dataset<Row> frame) {
    String name = Position.RESERVED_PREFIX + "frame" + viewCount.incrementAndGet();
    frame.createOrReplaceTempView(name);
    return new Relation.UserQuery("SELECT * FROM " + name);
  }

  /** Returns the query that reads some files. */
  synchronized String scan(Relation files) {
    return views.computeIfAbsent(files, unused -> adopt(read(files))).text();
  }

  private Dataset<Row> read(Relation files) {
    if (files instanceof Relation.ParquetFiles byName) {
      return parquet.read(byName);
    }
    if (files instanceof TableScan byId) {
      return parquet.read(byId);
    }
    return StagedTextReader.read(spark, (Relation.TextFile) files);
  }
}
