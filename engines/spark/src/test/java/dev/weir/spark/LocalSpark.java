package dev.weir.spark;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineSession;
import org.apache.spark.sql.SparkSession;

/**
 * One small Spark for all tests, with settings that would change every verdict that heeded them.
 */
final class LocalSpark {
  static final SparkSession SESSION = start();

  private LocalSpark() {}

  private static SparkSession start() {
    System.setProperty(
        "log4j2.configurationFile", "../../weir-cli/src/main/dist/libexec/spark-log4j2.properties");
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.ui.enabled", false)
        .config(SparkProvider.ISOLATION, false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.warehouse.dir", Scratch.temporary().newFile("warehouse").toString())
        .config("spark.sql.ansi.enabled", false)
        .config("spark.sql.caseSensitive", true)
        .config("spark.sql.session.timeZone", "Asia/Kathmandu")
        .getOrCreate();
  }

  static EngineSession session() {
    Scratch scratch = Scratch.temporary();
    return new EngineSession(SparkProvider.open(SESSION, scratch), scratch, Progress.NONE);
  }
}
