package dev.weir.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class KeyCounterTest {
  @Property(tries = 25, seed = "4")
  void findsExactlyTheRepeats(
      @ForAll long seed,
      @ForAll @IntRange(max = 150_000) int size,
      @ForAll @IntRange(min = 1, max = 40) int bits,
      @ForAll boolean spills,
      @ForAll boolean underestimated)
      throws IOException {
    long[] keys =
        new Random(seed).longs(size).map(key -> key >> (64 - bits) << (64 - 40)).toArray();
    Map<Long, Long> expected =
        Arrays.stream(keys)
            .boxed()
            .collect(Collectors.groupingBy(key -> key, Collectors.counting()));
    expected.values().removeIf(copies -> copies == 1);

    try (Scratch scratch = Scratch.temporary();
        KeyCounter counter =
            new KeyCounter(
                underestimated ? 1_000 : size,
                spills ? 1 << 14 : 1 << 24,
                scratch.newFile("keys"))) {
      counter.add(keys, keys.length);

      assertThat(counter.repeats(expected.size())).contains(expected);
      assertThat(counter.repeats(expected.size() - 1)).isEmpty();
    }
  }
}
