package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the commands with suites of Great Expectations. */
class GxCommandTest {
  private CommandLineProject folder;

  @BeforeEach
  void start(@TempDir Path temp) {
    folder = new CommandLineProject(temp);
  }

  private static String amountAtMost(Object max) {
    return """
    {"expectations": [{"type": "expect_column_values_to_be_between",
      "kwargs": {"column": "amount", "max_value": %s}}]}
    """
        .formatted(max);
  }

  @Test
  void checkTakesParametersAndPrintsAValidationResult() {
    String data = folder.write("data.csv", "amount\n5\n50\n").toString();
    String suite =
        "--suite=" + folder.write("suite.json", amountAtMost("{\"$PARAMETER\": \"most\"}"));
    CommandLineProject.command("check", data, suite)
        .exits(2)
        .says("suite.json:2", "--param most=VALUE");
    CommandLineProject.command("check", data, suite, "--param", "most=50").exits(0);
    JsonNode result =
        CommandLineProject.command("check", data, suite, "--param=most=10", "--json")
            .exits(1)
            .json();
    assertThat(result.at("/results/0/result/partial_unexpected_list")).hasToString("[50]");
  }

  @ParameterizedTest
  @CsvSource({"gx/orders.json", "tables/gx/orders.json"})
  void contractAppliesItsSuiteAndAChangeToItLiftsABlock(String path) {
    folder.contract("orders", CommandLineProject.ORDERS + "suite: gx/orders.json\n");
    folder.orders(1, "1,5", "2,50");
    folder.weir("run").exits(2).says("tables/orders.yml:5", "there is no file gx/orders.json");
    folder.write(path, amountAtMost(10));
    folder.run(1).says("amount must be at most 10");
    folder.write(path, amountAtMost(50));
    folder.run(0);
    assertThat(folder.ids()).containsExactly("1", "2");
  }
}
