package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weir.core.ExitCode;
import dev.weir.core.Json;
import dev.weir.core.config.Environment;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.SuiteReader;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Definitions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the Great Expectations conformance kit and the pitfalls, if {@code -Dweir.shared} names
 * their folder. {@code .ci/conformance} holds the embedded engine to their expected answers.
 */
public interface SharedKits extends EngineUnderTest {
  @TestFactory
  default Stream<DynamicTest> sharedKits() throws IOException {
    String shared = System.getProperty("weir.shared", "");
    if (shared.isEmpty()) {
      return Stream.empty();
    }
    List<Path> folders = new ArrayList<>();
    for (String kit : List.of("gx-conformance", "pitfalls")) {
      try (Stream<Path> entries = Files.list(Path.of(shared, kit))) {
        List<Path> cases =
            entries.filter(entry -> Files.exists(entry.resolve("suite.json"))).sorted().toList();
        assertThat(cases).as("the cases of %s", kit).isNotEmpty();
        folders.addAll(cases);
      }
    }
    return folders.stream()
        .map(folder -> dynamicTest(String.valueOf(folder.getFileName()), () -> trial(folder)));
  }

  private void trial(Path folder) throws IOException {
    Path parquet = folder.resolve("data.parquet");
    Path data = Files.exists(parquet) ? parquet : folder.resolve("data.csv");
    Map<String, String> parameters = new HashMap<>();
    if (Files.exists(folder.resolve("params.json"))) {
      JsonConfigParser.parse(Files.readString(folder.resolve("params.json")), "params.json")
          .entries()
          .forEach(entry -> parameters.put(entry.key().text(), Json.text(entry.value().plain())));
    }
    Contract contract =
        SuiteReader.read(
            folder.resolve("suite.json"),
            data.toString(),
            parameters,
            Definitions.builtIn(),
            new Environment(Map.of()),
            note -> {});
    Verdict verdict = ReferenceEngine.compare(this, data, contract, Map.of(), folder.toString());
    assertThat(verdict.exitCode()).isIn(ExitCode.PASSED, ExitCode.DATA_FAILED);
  }
}
