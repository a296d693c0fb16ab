package dev.weir.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** The wall time and peak memory of one whole process. Memory is read from Linux's /proc. */
record Timing(double seconds, long peakBytes) {
  private static final long POLL_MILLIS = 20;

  /** Runs a command, which must end with the exit code expected. */
  static Timing of(List<String> command, int expectedExit, Path log) throws IOException {
    long started = System.nanoTime();
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    long peak = 0;
    try {
      while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        peak = Math.max(peak, highWaterMark(process));
      }
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
    double seconds = (System.nanoTime() - started) / 1e9;
    if (process.exitValue() != expectedExit) {
      throw new IOException(
          "%s ended with %d instead of %d. Its output is in %s"
              .formatted(String.join(" ", command), process.exitValue(), expectedExit, log));
    }
    return new Timing(seconds, peak);
  }

  /** Returns the median time and the greatest memory. */
  static Timing typical(List<Timing> runs) {
    return new Timing(
        runs.stream().map(Timing::seconds).sorted().toList().get(runs.size() / 2),
        runs.stream().mapToLong(Timing::peakBytes).max().orElse(0));
  }

  private static long highWaterMark(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc", String.valueOf(process.pid()), "status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException endedOrNotLinux) {
      return 0;
    }
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%.2f s, %.2f GB", seconds, peakBytes / 1e9);
  }
}
