package dev.weir.pipeline.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.engine.ClockUse;
import dev.weir.lake.catalog.InputFingerprint;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** Tests when a kept result is still current. */
class FingerprintsTest {
  private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

  /** Each {@code %s} takes one of three spellings: the first two mean the same, the third not. */
  private static final String CONTRACT =
      """
      %s
      from: {sql: "%s"}
      define:
        small: {params: {most: value}, %s}
      columns:
        amount: %s
      checks:
        - small: {column: amount, most: %s}
          where: %s
          %s
        - in: {column: amount, values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, %s]}
      """;

  private static final List<List<String>> SPELLINGS =
      List.of(
          List.of("# A comment", "description: Sales", "max_invalid: 1"),
          List.of(
              "from t where a = 'x y'",
              "from  t /* t */ where a = 'x y'",
              "from t where a = 'x  y'"),
          List.of(
              "holds: '{column} < {most}'",
              "holds: '{column} < {most} -- strictly', description: small",
              "holds: '{column} <= {most}'"),
          List.of("int", "{description: Cents, type: int}", "bigint"),
          List.of("5", "5 ", "6"),
          List.of("amount > 0", "amount  > 0 -- paid", "amount > 1"),
          List.of("on_fail: block", "description: Small", "on_fail: warn"),
          List.of("13", " 13", "14"));

  @Property(tries = 300, seed = "1")
  void aResultIsCurrentExactlyWhileAllThatItDependsOnIsTheSame(
      @ForAll @Size(8) List<@IntRange(max = 1) Integer> before,
      @ForAll @Size(8) List<@IntRange(max = 1) Integer> after,
      @ForAll @IntRange(max = 23) int edited,
      @ForAll boolean inputChanges,
      @ForAll ClockUse clock,
      @ForAll @IntRange(min = -1, max = 24) int hours) {
    List<Integer> now = new ArrayList<>(after);
    if (edited < now.size()) {
      now.set(edited, 2);
    }
    InputFingerprint recorded = basis(before, 1).validBetween(NOON, clock.expiry(NOON));
    boolean clockMoves =
        clock == ClockUse.DAY ? hours < 0 || hours >= 12 : clock == ClockUse.MOMENT && hours != 0;
    FingerprintTracker.Cause expected =
        edited < now.size()
            ? FingerprintTracker.Cause.DEFINITION
            : inputChanges
                ? FingerprintTracker.Cause.TABLES
                : clockMoves ? FingerprintTracker.Cause.CLOCK : null;

    assertThat(
            FingerprintTracker.change(
                    recorded, basis(now, inputChanges ? 2 : 1), NOON.plus(Duration.ofHours(hours)))
                .map(FingerprintTracker.Change::cause))
        .isEqualTo(Optional.ofNullable(expected));
  }

  private static InputFingerprint basis(List<Integer> choices, long version) {
    String text =
        CONTRACT.formatted(
            IntStream.range(0, choices.size())
                .mapToObj(i -> SPELLINGS.get(i).get(choices.get(i)))
                .toArray());
    Contract product = ContractReader.read("report", YamlParser.parse(text, "report.yml"), text);
    return InputFingerprint.of(FingerprintTracker.definition(product, ""), Map.of("t", version));
  }
}
