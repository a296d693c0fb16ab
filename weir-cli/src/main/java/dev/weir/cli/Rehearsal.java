package dev.weir.cli;

import dev.weir.core.Scratch;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;

/**
 * Runs every command once on the starter project. The launcher records the classes that this loads
 * in an archive, from which later starts are several times faster.
 */
public final class Rehearsal {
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

  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    PrintWriter silence = new PrintWriter(Writer.nullWriter());
    Terminal terminal = new Terminal(silence, silence, false, true, Map.of());
    Terminal.system().out().flush();
    new WarmUp().run();
    try (Scratch scratch = Scratch.temporary()) {
      Path folder = scratch.newFile("starter");
      String project = "-C=" + folder;
      Weir.run(terminal, "init", project);
      Weir.run(terminal, "run", project);
      Path second =
          Files.createDirectories(folder.resolve("inbox/2026-01-02")).resolve("orders.csv");
      Files.writeString(
          second,
          Files.readString(folder.resolve("inbox/2026-01-01/orders.csv")).replace("\n10", "\n20"));
      Files.setLastModifiedTime(second, FileTime.fromMillis(0));
      Weir.run(terminal, "run", project, "--json");
      Weir.run(terminal, "status", project);
      Weir.run(
          terminal, "sql", project, "select * from orders, quarantine.orders, quality.results");
      String suite = "--suite=" + folder.resolve("tables/orders.yml");
      Weir.run(terminal, "check", second.toString(), suite);
      Weir.run(
          terminal, "check", folder.resolve("lake/tables/orders/data").toString(), suite, "--json");
      Path expectations = Files.writeString(scratch.newFile("suite.json"), SUITE);
      String parquet = folder.resolve("lake/tables/orders/data").toString();
      Weir.run(terminal, "check", parquet, "--suite=" + expectations, "--json");
      Weir.run(terminal, "check", second.toString(), "--suite=" + expectations);
      Weir.run(terminal, "--help");
    }
  }
}
