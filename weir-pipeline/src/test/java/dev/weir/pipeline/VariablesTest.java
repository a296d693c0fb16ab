package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.journal.TableStatistics;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that errors name environment variables, and that their values are shown nowhere. */
class VariablesTest {
  private static final String SECRET = "hunter2secret";

  private final PipelineProject project;

  VariablesTest(@TempDir Path folder) {
    project = new PipelineProject(folder, Map.of("SECRET", SECRET, "EMPTY", ""));
    project.contract("orders", ProjectFolder.ORDERS);
    project.orders(1, "1,10", "2,20");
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
    CallResult<?> run = project.run(2).says(message);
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
    CallResult<?> run = project.run(exit);
    assertThat(run.out() + run.err()).doesNotContain(SECRET);
    project.writeDocs(TableStatistics.Effort.QUICK);
    try (Stream<Path> files = Files.walk(project.root())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains(SECRET))
            .as("%s has the value", file)
            .isFalse();
      }
    }
  }
}
