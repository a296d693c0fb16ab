package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Tests that no command writes over what it reads. In the command lines, ~ stands for the project's
 * folder.
 */
class OutputsTest {
  private final CommandLineProject project;

  OutputsTest(@TempDir Path folder) throws IOException {
    project = new CommandLineProject(folder);
    project.write("weir.yml", "");
    project.contract("orders", CommandLineProject.ORDERS + "suite: gx.json\n");
    project.write(
        "gx.json",
        "{\"expectations\":[{\"type\":\"expect_column_to_exist\",\"kwargs\":{\"column\":\"id\"}}]}");
    project.orders(1, "1,10");
    project.write("data/a.csv", "id,amount\n1,10\n");
    project.write("outside.csv", "id,amount\n2,10\n");
    Files.createSymbolicLink(folder.resolve("data/b.csv"), Path.of("../outside.csv"));
    Files.createSymbolicLink(folder.resolve("link"), Path.of("data"));
    Files.createSymbolicLink(folder.resolve("dangling"), Path.of("inbox/2/orders.csv"));
  }

  private CommandLineProject.Result command(String line) {
    return CommandLineProject.command(
        Stream.of(line.split(" ", -1))
            .map(word -> word.replace("~", project.root().toString()))
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          check ~/data/a.csv --suite ~/gx.json --html ~/link/../data/./a.csv     | data that this command reads
          check ~/data --suite ~/gx.json --junit ~/link/a.csv                    | data that this command reads
          check ~/data/*.csv --suite ~/gx.json --junit ~/outside.csv             | data that this command reads
          check ~/data/a.csv --suite ~/gx.json --table t=~/outside.csv --html ~/outside.csv | data that this command reads
          check ~/data/a.csv --suite ~/tables/orders.yml --html ~/gx.json        | the suite of
          check ~/data/a.csv --suite ~/gx.json --html ~/r --junit ~/link/../r    | also written by --html
          check ~/data/a.csv --suite ~/gx.json --html ~/weir.yml                 | weir.yml
          run -C ~ --junit ~/tables/orders.yml                                   | tables/orders.yml
          run -C ~ --junit ~/dangling                                            | among the deliveries
          run -C ~ --junit ~/lake/catalog.db                                     | inside the lake
          profile ~/data/a.csv --force --out ~/inbox/1/orders.csv                | among the deliveries
          contract export orders -C ~ --format avro --out ~/tables/orders.yml    | tables/orders.yml
          resolve ~/data/*.csv --id id --out ~/data/entities.csv                 | data that this command reads
          resolve ~/data/a.csv --id id --out ~/e.csv --golden ~/e.changes.csv    | also written by --golden
          """)
  void outputThatIsAnInputIsRefusedBeforeAnythingIsWritten(String line, String reason)
      throws IOException {
    Map<Path, Integer> before = project.files(".");
    command(line).exits(2).says(reason, "will not write there");
    assertThat(project.files(".")).isEqualTo(before);
  }

  @Test
  void reportOfABrokenProjectSparesItsDeliveries() {
    project.contract("orders", CommandLineProject.ORDERS + "lod: merge\n");
    command("run -C ~ --junit ~/inbox/1/orders.csv").exits(2);
    project.write("weir.yml", "notify: [{junit: inbox/1/orders.csv}]");
    project.run(2);
    assertThat(project.read("inbox/1/orders.csv")).startsWith("id,amount");
  }

  @Test
  void outputsOfTheSettingsAreRefusedToo() {
    project.write("weir.yml", "notify: [{prometheus: inbox/1/orders.csv}]");
    project.run(2).says("weir.yml:1", "among the deliveries");
    project.write("weir.yml", "notify: [{prometheus: out/a}]");
    command("run -C ~ --junit ~/out/a").exits(2).says("also written by weir.yml:1");
    project.contract("all", "from: {files: data}");
    project.write("weir.yml", "docs: {publish: link/site}");
    project.run(2).says("among the deliveries of tables/all.yml");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          check ~/data --suite ~/gx.json --sheet Orders                 | --sheet is for workbooks
          diff ~/data/a.csv ~/outside.csv --record rows                 | --record is for JSON and XML
          profile orders -C ~ --delimiter ;                             | --delimiter is for CSV
          profile ~/data/a.csv --force                                  | Add --out
          resolve ~/data/a.csv --id id --golden ~/g.csv --changes ~/c.csv | --previous
          sql select -C ~ --json --format csv                           | different formats
          run -C ~ --engine spark --memory 1GB | no effect on Spark
          """)
  void optionWithoutEffectIsRefused(String line, String reason) {
    command(line).exits(2).says(reason);
  }
}
