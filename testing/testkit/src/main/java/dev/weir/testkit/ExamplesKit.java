package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.check.CheckType;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Tests that every check's examples end as the reference says, with DuckDB's counts. */
public interface ExamplesKit extends EngineUnderTest {
  @TestFactory
  default Stream<DynamicTest> examples() {
    return CheckRegistry.types().values().stream()
        .flatMap(
            type ->
                type.examples().stream()
                    .map(
                        example ->
                            dynamicTest(
                                example.yaml(),
                                () -> {
                                  trial(type, example, example.passing(), Status.PASSED);
                                  trial(type, example, example.failing(), Status.FAILED);
                                })));
  }

  private void trial(CheckType type, CheckType.Example example, String data, Status expected) {
    Map<String, Path> others =
        example.other().isEmpty()
            ? Map.of()
            : Map.of("other", ReferenceEngine.csv(example.other().replace(';', '\n')));
    Verdict verdict =
        ReferenceEngine.compare(
            this,
            ReferenceEngine.csv(data.replace(';', '\n')),
            ReferenceEngine.contract(List.of(example.yaml())),
            others,
            data);
    assertThat(verdict.checks())
        .filteredOn(result -> result.check().equals(type.name()))
        .extracting(CheckResult::status)
        .containsExactly(expected);
  }

  @Test
  default void macrosGiveTheSameVerdict() {
    Contract contract =
        ReferenceEngine.withMacros(
            "dollars(cents): cents / 100.0\ntotal(x): sum(x)",
            """
            checks:
              - {holds: 6 / dollars(a + 100) = 2, where: dollars(a) > 1}
              - sql: select * from (select total(a) from {batch}) q where total_a <> 250
              - holds: dollars(a) > 1
            """);
    Verdict verdict =
        ReferenceEngine.compare(
            this, ReferenceEngine.csv("a\n200\n50"), contract, Map.of(), "macros");
    assertThat(verdict.checks())
        .extracting(CheckResult::status)
        .containsExactly(Status.PASSED, Status.PASSED, Status.FAILED);
  }
}
