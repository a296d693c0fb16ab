package dev.weir.spark;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Opens the engine of {@code --engine spark}, in a process that spark-submit started. */
public final class SparkProvider implements EngineProvider {
  /** Under this setting, each session compiles every query anew and fetches the jars again. */
  static final String ISOLATION = "spark.sql.artifact.isolation.enabled";

  /** These settings make Spark read and write Parquet as other engines do. */
  private static final Map<String, String> FILES =
      Map.of(
          "spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS",
          "spark.sql.parquet.writeLegacyFormat", "false",
          "spark.sql.parquet.binaryAsString", "false",
          "spark.sql.parquet.inferTimestampNTZ.enabled", "true",
          "spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED",
          "spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED",
          "spark.sql.parquet.int96RebaseModeInRead", "CORRECTED",
          "spark.sql.legacy.parquet.nanosAsLong", "true",
          // Either would drop records in silence.
          "spark.sql.files.ignoreCorruptFiles", "false",
          "spark.sql.files.ignoreMissingFiles", "false");

  @Override
  public String name() {
    return "spark";
  }

  @Override
  public boolean isCluster() {
    return true;
  }

  /** Ignores the memory limit, because Spark's own settings give that. */
  @Override
  public Engine open(Scratch scratch, long memoryBytes, Progress progress) {
    progress.step("Starting Spark");
    SparkSession spark = start();
    if (!spark.sparkContext().isLocal()) {
      requireShared(spark, scratch);
    }
    return open(spark, scratch);
  }

  static Engine open(SparkSession spark, Scratch scratch) {
    SparkEngine engine = new SparkEngine(spark, scratch, /* isScratchShared= */ true);
    FILES.forEach(engine::set);
    if (spark.version().startsWith("3.")) {
      // Its vectorized reader takes the padding in DuckDB's short pages for damage.
      engine.set("spark.sql.parquet.enableVectorizedReader", "false");
    }
    return engine;
  }

  private static void requireShared(SparkSession spark, Scratch scratch) {
    Path folder = scratch.newFile("probe").getParent();
    boolean isSeen =
        SparkErrors.guarded(
            () ->
                JavaSparkContext.fromSparkContext(spark.sparkContext())
                    .parallelize(List.of(String.valueOf(folder)), 1)
                    .map(path -> Files.isWritable(Path.of(path)))
                    .first());
    if (!isSeen) {
      throw new EngineException(
          EngineException.Fault.MACHINE,
          "Spark's executors cannot write to "
              + folder
              + ". The project, the data and TMPDIR must be on storage that all machines mount at"
              + " one path, and the executors must run as this user.",
          null);
    }
  }

  private static SparkSession start() {
    SparkConf conf =
        new SparkConf()
            .setIfMissing(ISOLATION, "false")
            .setIfMissing("spark.ui.enabled", "false")
            .setIfMissing("spark.ui.showConsoleProgress", "false");
    if (conf.get("spark.master", "").matches("local(\\[.*)?")) {
      // The executor is in this process, and must not load Weir a second time.
      conf.set("spark.jars", "").set("spark.executor.userClassPathFirst", "false");
      conf.setIfMissing("spark.driver.host", "127.0.0.1")
          .setIfMissing(
              "spark.sql.shuffle.partitions",
              String.valueOf(Runtime.getRuntime().availableProcessors()));
    }
    try {
      return SparkSession.builder().config(conf).getOrCreate();
    } catch (Exception e) {
      String master = conf.get("spark.master", "no master");
      String message =
          "Cannot start Spark at " + master + ": " + SparkErrors.translate(e).getMessage();
      throw new EngineException(EngineException.Fault.MACHINE, message, e);
    }
  }
}
