package dev.weir.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * One job, with a command that does it by Weir and one that does it by hand.
 *
 * @param exitCode how Weir must end
 * @param leftovers what Weir writes, to be removed before each run
 */
record BenchmarkCase(
    List<String> weir,
    int exitCode,
    List<String> byHand,
    Optional<Path> leftovers,
    Step beforeEach) {
  BenchmarkCase(List<String> weir, int exitCode, List<String> byHand) {
    this(weir, exitCode, byHand, Optional.empty(), command -> {});
  }

  BenchmarkCase removing(Path folder) {
    return new BenchmarkCase(weir, exitCode, byHand, Optional.of(folder), beforeEach);
  }

  BenchmarkCase after(Step step) {
    return new BenchmarkCase(weir, exitCode, byHand, leftovers, step);
  }

  /** Work that comes before either command, and is not timed. */
  interface Step {
    void run(List<String> command) throws IOException;
  }

  /** Generates a case's data. */
  interface Recipe {
    BenchmarkCase prepare(Workspace workspace) throws IOException;
  }
}
