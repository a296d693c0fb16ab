package dev.weir.cli.startup;

import dev.weir.cli.ClassPreloader;
import dev.weir.cli.Main;
import dev.weir.cli.Terminal;
import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.config.Environment;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.store.ObjectStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs the usual commands on the starter project. The launcher records the classes that this loads
 * in an archive, from which later starts are several times faster.
 */
public final class TrainingRun {
  private static final String SUITE =
      """
      {"name": "starter", "expectations": [
        {"type": "expect_column_values_to_not_be_null", "kwargs": {"column": "amount"}},
        {"type": "expect_column_values_to_be_unique", "kwargs": {"column": "status"}},
        {"type": "expect_column_values_to_match_regex",
         "kwargs": {"column": "status", "regex": "^[\\\\w-]{8}$", "mostly": 0.5}},
        {"type": "expect_column_value_lengths_to_be_between",
         "kwargs": {"column": "status", "min_value": 1}},
        {"type": "expect_column_pair_values_a_to_be_greater_than_b",
         "kwargs": {"column_A": "amount", "column_B": "order_id"}},
        {"type": "expect_column_median_to_be_between", "kwargs": {"column": "amount", "min_value": 1}},
        {"type": "expect_column_mean_to_be_between", "kwargs": {"column": "amount", "min_value": 1}},
        {"type": "expect_column_distinct_values_to_be_in_set",
         "kwargs": {"column": "status", "value_set": ["pending"]}},
        {"type": "expect_table_columns_to_match_set", "kwargs": {"column_set": ["status"]}}]}\
      """;

  private static final String TESTED =
      """
      from: {sql: select count(*) as n from orders}
      checks: [{name: some, holds: n > 0}]
      tests: [{name: one, given: {orders: [{order_id: 1}]}, expect: [{n: 1}], fails: []}]
      """;

  private TrainingRun() {}

  public static void main(String[] args) throws IOException {
    PrintWriter silence = new PrintWriter(Writer.nullWriter());
    Terminal terminal = new Terminal(silence, silence, false, true, Map.of());
    new ClassPreloader().run();
    try (Scratch scratch = Scratch.temporary()) {
      Path folder = scratch.newFile("starter");
      String project = "-C=" + folder;
      Main.run(terminal, "init", project);
      if (Main.run(Terminal.system(), "run", project) != 0) {
        throw new IOException("Weir does not run with these libraries.");
      }
      Path second =
          Files.createDirectories(folder.resolve("inbox/2026-01-02")).resolve("orders.csv");
      Files.writeString(
          second,
          Files.readString(folder.resolve("inbox/2026-01-01/orders.csv")).replace("\n10", "\n20"));
      Files.setLastModifiedTime(second, FileTime.fromMillis(0));
      Main.run(terminal, "run", project, "--json");
      Main.run(terminal, "status", project);
      Main.run(
          terminal, "sql", project, "select * from orders, quarantine.orders, quality.results");
      String suite = "--suite=" + folder.resolve("tables/orders.yml");
      Main.run(terminal, "check", second.toString(), suite);
      String parquet =
          asDelivered(folder.resolve("lake/tables/orders/data"), scratch.newFile("orders.parquet"));
      if (Main.run(terminal, "check", parquet, suite, "--json") != 0) {
        throw new IOException("Weir does not read Parquet with these libraries.");
      }
      Path expectations = Files.writeString(scratch.newFile("suite.json"), SUITE);
      Main.run(terminal, "check", parquet, "--suite=" + expectations, "--json");
      Main.run(terminal, "check", second.toString(), "--suite=" + expectations);
      Main.run(terminal, "profile", second.toString());
      Main.run(terminal, "diff", second.toString(), parquet, "--key=order_id");
      Path anyFormat = Files.writeString(scratch.newFile("any.yml"), SampleFiles.CONTRACT);
      for (Map.Entry<String, byte[]> sample : SampleFiles.all().entrySet()) {
        Path file = Files.write(scratch.newFile(sample.getKey()), sample.getValue());
        Main.run(terminal, "check", file.toString(), "--suite=" + anyFormat);
      }
      Files.writeString(folder.resolve("tables/tested.yml"), TESTED);
      Main.run(terminal, "test", project);
      Main.run(terminal, "--help");
      buildS3Client(folder);
    }
  }

  /** Copies a table's rows without Weir's own columns, for which a check would refuse them. */
  private static String asDelivered(Path table, Path copy) throws IOException {
    try (EngineSession session = EngineSettings.DEFAULT.open(Scratch::temporary);
        Stream<Path> files = Files.list(table)) {
      Relation rows = new Relation.ParquetFiles(files.toList(), false);
      List<String> names = session.engine().describe(rows).names();
      Relation own = rows.columns(Lists.filter(names, name -> !Position.isReserved(name)));
      return Files.move(session.writer().writeWorkingFile(own).path(), copy).toString();
    }
  }

  /** Building the S3 client loads about half of its classes, and sends no request. */
  private static void buildS3Client(Path staging) {
    Map<String, String> variables =
        Map.of(
            "AWS_REGION",
            "us-east-1",
            "AWS_ACCESS_KEY_ID",
            "unused",
            "AWS_SECRET_ACCESS_KEY",
            "unused");
    var unused = ObjectStore.open(new Environment(variables), null).iceberg(Object.class, staging);
  }
}
