package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariablesTest {
  private static final String SECRET = "hunter2secret";

  private final Map<String, String> variables =
      new HashMap<>(Map.of("SECRET", SECRET, "EMPTY", ""));
  private final TempProject project;

  VariablesTest(@TempDir Path folder) {
    project = new TempProject(folder, variables);
    project.contract("orders", TempProject.ORDERS);
    project.orders(1, "1,10", "2,20");
  }

  @Test
  void workInSettingsAndUnderFromWithTheirDefaults() {
    variables.putAll(Map.of("LAKE", "trial", "INBOX", "inbox", "KEEP", "1", "LEAST", "5"));
    project.write(
        "weir.yml",
        """
        lake: ${env:LAKE}
        memory: ${env:MEMORY:-256MB}
        engine: ${env:EMPTY:-duckdb}
        retention: {keep: '${env:KEEP}'}
        connections: {unused: '${env:NOT_SET}'}
        notify: [{junit: '${env:REPORTS:-out}/weir.xml'}]
        """);
    project.contract(
        "orders",
        "from: {files: '${env:INBOX}/*/orders.csv', delimiter: '${env:MARK:-,}'}\n"
            + "columns: {id: int, amount: int}");
    project.contract("large", "from: {sql: 'select id from orders where amount > ${env:LEAST}'}");
    project.run(0);
    assertThat(project.root().resolve("trial")).isDirectory();
    assertThat(project.read("out/weir.xml")).contains("orders");
    assertThat(project.rows("select id from large order by id")).containsExactly("1", "2");

    variables.put("LEAST", "15");
    project.run(0);
    assertThat(project.rows("select id from large")).containsExactly("2");
    project.weir("clean").exits(0).says("Kept release 2");

    variables.remove("INBOX");
    project.run(2).says("tables/orders.yml:1", "INBOX is not set");
    project.weir("contract", "export", "orders", "--format", "json-schema").exits(0);
    assertThat(project.rows("select id from large")).containsExactly("2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          lake: ${env:NOPE}     | NOPE is not set
          lake: ${env:EMPTY}/x  | EMPTY is empty
          lake: ${ENV:SECRET}   | as ${env:NAME}
          lake: ${SECRET}       | as ${env:NAME}
          lake: ${env:SECRET    | as ${env:NAME}
          memory: ${env:SECRET} | found '${env:SECRET}'
          """)
  void wrongSettingIsNamedWithoutItsValue(String settings, String message) {
    project.write("weir.yml", settings);
    TempProject.Result run = project.run(2).says(message);
    assertThat(run.err()).doesNotContain(SECRET);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          from: {sql: "select md5('${env:SECRET}' ^@ 'a') oops oops from orders"} | 2
          from: {sql: "select ${env:SECRET} from orders"}                         | 2
          from: {sql: "select '${env:SECRET}'::int + id as n from orders"}        | 3
          from: {files: in, encoding: '${env:SECRET}'}                            | 2
          {from: {sql: "select md5(concat('${env:SECRET}', id)) as h from orders"}, checks: [salted]} | 0
          {from: {sql: "select id as h from orders"}, checks: [salted]}           | 3
          """)
  void valueReachesNoMessageAndNoFileOfTheLake(String contract, int exit) throws IOException {
    project.write("weir.yml", "define: {salted: {holds: \"h <> '${env:SECRET}'\"}}");
    project.contract("other", contract);
    TempProject.Result run = project.run(exit);
    assertThat(run.out() + run.err()).doesNotContain(SECRET);
    try (Stream<Path> files = Files.walk(project.root())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains(SECRET))
            .as("%s has the value", file)
            .isFalse();
      }
    }
  }
}
