package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests the options, outputs and exit codes of {@code weir test}. */
class TestCommandTest extends CommandLineFixture {
  private static final String TEST =
      """
      columns: {id: int}
      tests: [{name: t, given: {%s: [{id: 1}]}, expect: [{id: %s}]}]
      """;

  @Test
  void needsNoVariableOfASourceOrOfTheLake() {
    project.write(
        "weir.yml", "lake: ${env:LAKE}\ncatalog: ${env:URL}\nconnections: {shop: '${env:URL}'}");
    Map.of(
            "orders", "{files: 's3://${env:BUCKET}/*.csv', settle: '${env:SETTLE}'}",
            "stock", "{database: {connection: '${env:NAME}', table: '${env:TABLE}'}}",
            "clicks",
                "{kafka: {servers: ['${env:BROKER}'], topic: '${env:TOPIC}', start:"
                    + " '${env:START}'}}")
        .forEach(
            (table, from) ->
                project.contract(table, "from: " + from + "\n" + TEST.formatted(table, 1)));
    project.weir("test").exits(0).says("3 tests: 3 passed.");
    assertThat(project.root().toFile().list()).containsOnly("tables", "weir.yml");
  }

  @Test
  void reportsTheSelectedTablesAsJsonAndJunitXml() throws IOException {
    project.contract("good", "from: {sql: select id from orders}\n" + TEST.formatted("orders", 1));
    project.contract("bad", "from: {sql: select id from good}\n" + TEST.formatted("good", "'<2>'"));
    project.weir("test", "good").exits(0).says("1 test: 1 passed.");
    Path xml = temp.resolve("tests.xml");
    JsonNode json =
        project.weir("test", "orders+", "--json", "--junit", xml.toString()).exits(1).json();
    assertThat(json.at("/failed").asInt()).isEqualTo(1);
    assertThat(json.at("/tests/0/rows/changed/0").toString())
        .isEqualTo("{\"expected\":{\"id\":\"<2>\"},\"actual\":{\"id\":1},\"columns\":[\"id\"]}");
    assertThat(Files.readString(xml))
        .contains(
            "tests=\"2\" failures=\"1\" errors=\"0\"", "\ndifferent  expected &lt;2&gt;, found 1");

    project.weir("test", "goood", "--junit", xml.toString()).exits(2).says("Did you mean 'good'?");
    assertThat(Files.readString(xml)).contains("errors=\"1\"");
    project.weir("test", "--junit", project.root() + "/tables/good.yml").exits(2).says("good.yml");
  }
}
