package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.contract.SuiteReader;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.macro.Macros;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Definitions;
import dev.weir.core.sql.ValueOrder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares an engine's verdicts with those of DuckDB, which every other engine must give. */
final class ReferenceEngine {
  static final EngineSession SESSION = EngineSettings.DEFAULT.open(Scratch::temporary);

  /** Engines add doubles in different orders. */
  private static final double TOLERANCE = 1e-9;

  private ReferenceEngine() {}

  static Contract contract(List<String> checks) {
    String text =
        checks.stream()
            .map(check -> "  - " + check.strip().replace("\n", "\n    ") + "\n")
            .collect(Collectors.joining("", "checks:\n", ""));
    return ContractReader.read("data", YamlParser.parse(text, "data.yml"), text);
  }

  static Path csv(String text) {
    try {
      return Files.writeString(SESSION.scratch().newFile("data.csv"), text + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Asserts that the engine agrees, and returns the verdict of both. */
  static Verdict compare(
      EngineUnderTest engine,
      Path data,
      Contract contract,
      Map<String, Path> others,
      String input) {
    Verdict expected = EngineUnderTest.checkFiles(SESSION, data, contract, others);
    Verdict actual = engine.check(data, contract, others);
    assertThat(actual.checks().stream().map(CheckResult::name))
        .as("the checks in %s", actual)
        .containsExactlyElementsOf(expected.checks().stream().map(CheckResult::name).toList());
    List<String> differences = new ArrayList<>();
    for (int i = 0; i < expected.checks().size(); i++) {
      CheckResult wanted = expected.checks().get(i);
      CheckResult got = actual.checks().get(i);
      if (!isSame(essence(wanted), essence(got))) {
        differences.add(
            String.format(
                "%n%s%n  DuckDB: %s (%s)%n  tested: %s (%s)",
                wanted.rule(), essence(wanted), wanted.finding(), essence(got), got.finding()));
      }
    }
    assertThat(differences)
        .withFailMessage("%s%non %s", String.join("", differences), input)
        .isEmpty();
    assertThat(List.of(actual.delivered(), actual.rejected()))
        .as("records delivered and rejected of %s", input)
        .isEqualTo(List.of(expected.delivered(), expected.rejected()));
    return actual;
  }

  /** Which failing rows become samples is an engine's choice, but not how many. */
  private static List<@Nullable Object> essence(CheckResult result) {
    return Arrays.asList(
        result.status(),
        result.rows(),
        result.observed(),
        result.samples().size(),
        result.groups().stream()
            .map(
                group -> Arrays.asList(group.key(), group.passed(), group.rows(), group.observed()))
            .toList());
  }

  private static boolean isSame(@Nullable Object one, @Nullable Object other) {
    if (one instanceof List<?> first && other instanceof List<?> second) {
      return first.size() == second.size()
          && IntStream.range(0, first.size()).allMatch(i -> isSame(first.get(i), second.get(i)));
    }
    if (one instanceof Map<?, ?> first && other instanceof Map<?, ?> second) {
      return first.keySet().equals(second.keySet())
          && first.keySet().stream().allMatch(key -> isSame(first.get(key), second.get(key)));
    }
    if (one instanceof Number x && other instanceof Number y) {
      return ValueOrder.compare(x, y) == 0
          || (x instanceof Double
              && y instanceof Double
              && Math.abs(x.doubleValue() - y.doubleValue())
                  <= TOLERANCE * Math.max(1, Math.abs(x.doubleValue())));
    }
    return Objects.equals(one, other);
  }

  /** Reads a contract of the table {@code t}, with a project's macros. */
  static Contract withMacros(String macros, String yaml) {
    Definitions project =
        new Definitions(
            CheckRegistry.types(), Macros.read(Optional.of(YamlParser.parse(macros, "weir.yml"))));
    return SuiteReader.read(
        YamlParser.parse(yaml, "t.yml"), yaml, Path.of("t.yml"), "", Map.of(), project, note -> {});
  }
}
