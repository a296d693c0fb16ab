package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.CheckType.Example;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ExamplesTest {

  @TestFactory
  Stream<DynamicTest> examplesEndAsTheReferenceSays() {
    return CheckRegistry.types().values().stream()
        .flatMap(type -> type.examples().stream().flatMap(example -> trials(type, example)));
  }

  private static Stream<DynamicTest> trials(CheckType type, Example example) {
    return Stream.of(
        trial(type, example, example.passing(), Status.PASSED),
        trial(type, example, example.failing(), Status.FAILED));
  }

  private static DynamicTest trial(CheckType type, Example example, String data, Status expected) {
    String name = example.yaml() + " on " + data;
    return dynamicTest(
        name,
        () -> {
          Verdict verdict = run(example, data);
          assertThat(verdict.checks())
              .as("%s gave %s", name, verdict)
              .filteredOn(result -> result.check().equals(type.name()))
              .extracting(CheckResult::status)
              .containsExactly(expected);
          assertThat(verdict.checks())
              .as("%s has well-formed data", name)
              .filteredOn(result -> !result.check().equals(type.name()))
              .allMatch(result -> result.status() == Status.PASSED);
        });
  }

  private static Verdict run(Example example, String data) {
    try (CsvCheckFixture trial = new CsvCheckFixture()) {
      return trial.run(
          CsvCheckFixture.read(CsvCheckFixture.contractOf(example.yaml())),
          data.replace(';', '\n'),
          example.other().replace(';', '\n'));
    }
  }
}
