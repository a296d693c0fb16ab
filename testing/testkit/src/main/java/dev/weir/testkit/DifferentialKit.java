package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Tests that random checks on random {@link EdgeCaseTable}s give DuckDB's results. */
public interface DifferentialKit extends EngineUnderTest {
  /** Returns how many tables to try, with about 100 checks each. See {@code -Dweir.tries}. */
  default int tries() {
    return 4;
  }

  @TestFactory
  default Stream<DynamicTest> awkwardTables() {
    return IntStream.range(0, Integer.getInteger("weir.tries", tries()))
        .mapToObj(seed -> dynamicTest("seed " + seed, () -> trial(seed)));
  }

  private void trial(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    EdgeCaseTable table = new EdgeCaseTable(random);
    Verdict verdict =
        ReferenceEngine.compare(
            this,
            table.write(),
            ReferenceEngine.contract(new RandomChecks(random).all()),
            Map.of("other", new EdgeCaseTable(random).write()),
            table.toString());
    assertThat(verdict.checks())
        .as("checks that are wrong, and so test nothing")
        .noneMatch(check -> check.status() == Status.INVALID);
  }
}
