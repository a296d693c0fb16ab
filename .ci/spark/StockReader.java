import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/**
 * Queries lakes through Spark's own Iceberg catalog, with none of Weir. Each argument is a project
 * with a file answers.tsv, whose lines are a query, a tab, and the rows that it must give.
 */
public final class StockReader {
  public static void main(String[] projects) throws IOException {
    SparkSession root =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 1)
            .config("spark.sql.codegen.wholeStage", false)
            .config("spark.sql.adaptive.enabled", false)
            .config("spark.sql.session.timeZone", "UTC")
            .getOrCreate();
    root.sparkContext().setLogLevel("OFF");
    int asked = 0;
    int wrong = 0;
    for (String project : projects) {
      SparkSession spark = root.newSession();
      spark.conf().set("spark.sql.catalog.weir", "org.apache.iceberg.spark.SparkCatalog");
      spark.conf().set("spark.sql.catalog.weir.type", "jdbc");
      spark.conf().set("spark.sql.catalog.weir.uri", "jdbc:sqlite:" + project + "/lake/catalog.db");
      spark.conf().set("spark.sql.catalog.weir.warehouse", project + "/lake");
      spark.conf().set("spark.sql.catalog.weir.jdbc.schema-version", "V1");
      spark.sql("use weir.tables");
      for (String line : Files.readAllLines(Path.of(project, "answers.tsv"))) {
        String[] answer = line.split("\t", -1);
        String found = rows(spark, answer[0]);
        asked++;
        if (!found.equals(answer[1])) {
          wrong++;
          System.out.printf("%s%n  expected: %s%n  found: %s%n", answer[0], answer[1], found);
        }
      }
    }
    System.out.printf(
        "Spark %s: %d of %d answers are right.%n", root.version(), asked - wrong, asked);
    root.stop();
    System.exit(wrong == 0 && asked > 0 ? 0 : 1);
  }

  private static String rows(SparkSession spark, String query) {
    try {
      return spark.sql(query).collectAsList().stream()
          .map(row -> row.mkString("|"))
          .collect(Collectors.joining(" "));
    } catch (Exception e) {
      return e.toString().lines().findFirst().orElseThrow() + " (" + e.getCause() + ")";
    }
  }
}
