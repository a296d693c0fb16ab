package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.CommandLineProject.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the options and the output of {@code weir check}. */
class CheckCommandTest {
  private static final String UNIQUE_ID =
      "expectations: [{type: expect_column_values_to_be_unique, kwargs: {column: id}}]";

  @TempDir Path temp;
  private CommandLineProject folder;

  @BeforeEach
  void createFolder() {
    folder = new CommandLineProject(temp);
  }

  private Result check(Path data, String suite, String... options) {
    List<String> args =
        new ArrayList<>(
            List.of(
                "check", data.toString(), "--json", "--suite=" + folder.write("suite.yml", suite)));
    args.addAll(List.of(options));
    return CommandLineProject.command(args.toArray(String[]::new));
  }

  private Path parquet(String query) {
    Path file = temp.resolve("data.parquet");
    CommandLineProject.execute("jdbc:duckdb:", "copy (" + query + ") to '" + file + "'");
    return file;
  }

  /** Returns a part of the first result, as JSON with single quotes. */
  private static String first(Result result, String path) {
    return result.json().at("/results/0" + path).toString().replace('"', '\'');
  }

  private Result checkWith(String csv, String contract) {
    return CommandLineProject.command(
        "check",
        folder.write("data.csv", csv).toString(),
        "--suite=" + folder.write("data.yml", contract));
  }

  @Test
  void explainsThePlanWithoutSpoilingTheJson() {
    Path data = parquet("select if(i = 250000, 7, i) as id from range(300000) t(i)");
    Result result = check(data, UNIQUE_ID, "--explain").exits(1);

    assertThat(first(result, "/result/partial_unexpected_list")).isEqualTo("[7,7]");
    assertThat(result.err()).contains("Plan:", "stream id through", "fetch examples for id_unique");
  }

  @Test
  void manySmallFilesKeepTheirNamesAndRows() {
    Path parts = temp.resolve("parts");
    CommandLineProject.execute(
        "jdbc:duckdb:",
        "copy (select if(i = 95, 3, i) as id, i // 5 + 10 as part from range(100) t(i)) to '"
            + parts
            + "' (format parquet, partition_by part)");
    Result result = check(parts, UNIQUE_ID).exits(1);

    assertThat(first(result, "/result/element_count")).isEqualTo("100");
    assertThat(first(result, "/weir/samples"))
        .containsPattern("part=10/[^']*','line':4,.*part=29/[^']*','line':1,");
  }

  @Test
  void sqlOnAColumnThatTheFileLacksIsTheDatasFault() {
    checkWith("id,pya\n1,2\n", "columns: {id: int, pay: int}\nchecks: [{holds: pay > id}]")
        .exits(1)
        .says("missing: pay (the nearest is 'pya')");
  }

  @Test
  void anOdcsContractIsASuite() {
    String contract =
        """
        apiVersion: v3.1.0
        kind: DataContract
        schema:
          - name: other
            properties: [{name: code, required: true}]
          - name: data
            properties: [{name: id, logicalType: integer, unique: true}]
        """;

    checkWith("id\n1\n1\n", contract).exits(1).says("line 3: id = 1");
    checkWith("id\n1\n2\n", contract).exits(0);
  }

  @Test
  void tableThatNoCheckReadsIsRefused() {
    CommandLineProject project = new CommandLineProject(temp.resolve("shop"));
    project.contract("orders", CommandLineProject.ORDERS);
    project.orders(1, "1,10");
    String data = project.root().resolve("inbox/1/orders.csv").toString();
    project.contract("customers", CommandLineProject.ORDERS);
    String suite =
        project
            .write(
                "suite.yml", "columns: {id: {checks: [{references: customers.id}]}, amount: int}")
            .toString();
    project
        .weir("check", data, "--suite", suite, "--table", "custmers=" + data)
        .exits(2)
        .says("No check reads the table custmers");
    project.weir("check", data, "--suite", suite, "--param", "a=1").exits(2).says("Remove --param");
  }
}
