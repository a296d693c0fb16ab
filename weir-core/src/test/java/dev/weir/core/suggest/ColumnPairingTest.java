package dev.weir.core.suggest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ColumnPairingTest {
  private static List<ColumnPairing.Pair> pairs(List<String> before, List<String> after) {
    return assertTimeoutPreemptively(
        Duration.ofSeconds(10),
        () -> new ColumnPairing(before, after).pair(before, after, pair -> true));
  }

  @Test
  void anAbbreviationHasItsLettersInOrder() {
    assertThat(pairs(List.of("qty", "amt"), List.of("amount", "quantity")))
        .extracting(ColumnPairing.Pair::delivered)
        .containsExactly("quantity", "amount");
  }

  @Test
  void namesThatRepeatALetterAreComparedQuickly() {
    assertThat(pairs(List.of("xx" + "x".repeat(20) + "y", "b"), List.of("xz" + "x".repeat(60))))
        .isEmpty();
  }

  @Test
  void wideLayoutsWithNothingInCommonHaveNoPairs() {
    assertThat(
            pairs(
                IntStream.range(0, 1000).mapToObj(n -> "gene " + n).toList(),
                IntStream.range(0, 1000).mapToObj(n -> "probe " + n).toList()))
        .isEmpty();
  }
}
