package dev.weir.bench;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Times each case by Weir and by hand in turn, and prints a Markdown table of the medians. */
public final class Benchmark {
  private static final int LEAST_RUNS = 3;
  private static final int MOST_RUNS = 15;
  private static final double SECONDS_PER_CASE = 20;

  private Benchmark() {}

  /** Takes the checkout, the folder of the orders benchmark, a folder for data, and any cases. */
  public static void main(String[] args) throws IOException {
    Map<String, BenchmarkCase.Recipe> cases = CheckCases.all();
    List<String> chosen =
        args.length > 3 ? List.of(args).subList(3, args.length) : List.copyOf(cases.keySet());
    boolean everyCommand = chosen.equals(List.of(CommandTimings.CASE));
    if (args.length < 3 || !(everyCommand || cases.keySet().containsAll(chosen))) {
      System.err.println(
          "Usage: ./benchmark KIT_DIR DATA_DIR [CASE...]\nCases: "
              + String.join(" ", cases.keySet())
              + ". All of them need about 15 GB in DATA_DIR.\nOr, alone: "
              + CommandTimings.CASE);
      System.exit(2);
    }
    Workspace workspace =
        new Workspace(
            Path.of(args[0]), Path.of(args[1]).toAbsolutePath(), Path.of(args[2]).toAbsolutePath());
    if (everyCommand) {
      CommandTimings.print(workspace);
      return;
    }
    System.out.println("| Case | Weir | By hand | Ratio |\n|---|---|---|---|");
    for (String name : chosen) {
      compare(name, requireNonNull(cases.get(name)).prepare(workspace), workspace);
    }
  }

  private static void compare(String name, BenchmarkCase job, Workspace workspace)
      throws IOException {
    List<Timing> weir = new ArrayList<>();
    List<Timing> byHand = new ArrayList<>();
    while (weir.size() < LEAST_RUNS
        || (weir.size() < MOST_RUNS
            && Stream.concat(weir.stream(), byHand.stream()).mapToDouble(Timing::seconds).sum()
                < SECONDS_PER_CASE)) {
      job.beforeEach().run(job.byHand());
      byHand.add(Timing.of(job.byHand(), 0, workspace.log()));
      job.leftovers().ifPresent(Scratch::deleteTree);
      job.beforeEach().run(job.weir());
      weir.add(Timing.of(job.weir(), job.exitCode(), workspace.log()));
    }
    job.leftovers().ifPresent(Scratch::deleteTree);
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %s | %.2f |%n",
        name,
        Timing.typical(weir),
        Timing.typical(byHand),
        Timing.typical(weir).seconds() / Timing.typical(byHand).seconds());
  }
}
