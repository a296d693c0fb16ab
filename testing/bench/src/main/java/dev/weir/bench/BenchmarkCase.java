package dev.weir.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One job, done by Weir and by hand.
 *
 * @param exitCode how Weir must end
 * @param leftovers what Weir writes, to remove before each run; null if nothing
 */
record BenchmarkCase(
    List<String> weir,
    int exitCode,
    List<String> byHand,
    @Nullable Path leftovers,
    Step beforeEach) {
  BenchmarkCase(List<String> weir, int exitCode, List<String> byHand, @Nullable Path leftovers) {
    this(weir, exitCode, byHand, leftovers, command -> {});
  }

  /** Work that comes before either command, and is not timed. */
  interface Step {
    void run(List<String> command) throws IOException;
  }

  /** Generates a case's data. */
  interface Recipe {
    BenchmarkCase prepare(Workspace shop) throws IOException, InterruptedException;
  }
}
