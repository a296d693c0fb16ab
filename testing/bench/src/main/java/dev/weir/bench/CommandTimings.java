package dev.weir.bench;

import dev.weir.core.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Times each command once through a lake's life, on {@link TaxiTrips} of three sizes. */
final class CommandTimings {
  static final String CASE = "commands";
  private static final List<Long> SIZES = List.of(1_000L, 500_000L, 5_000_000L);

  private static final boolean HAS_SPARK = System.getenv("SPARK_HOME") != null;

  private final Workspace workspace;
  private final Map<String, List<Timing>> timings = new LinkedHashMap<>();

  private CommandTimings(Workspace workspace) {
    this.workspace = workspace;
  }

  static void print(Workspace workspace) throws IOException {
    CommandTimings every = new CommandTimings(workspace);
    for (long rows : SIZES) {
      Path trips = TaxiTrips.generate(workspace, rows);
      every.onFiles(trips);
      every.onLake(trips);
    }
    System.out.println("| Command | 1,000 rows | 500,000 | 5M | Growth |\n|---|---|---|---|---|");
    every.timings.forEach(
        (name, times) ->
            System.out.printf(
                Locale.ROOT,
                "| %s | %s | %.1f |%n",
                name,
                times.stream().map(Timing::toString).collect(Collectors.joining(" | ")),
                times.get(2).seconds() / times.get(1).seconds()));
  }

  private void onFiles(Path trips) throws IOException {
    String csv = trips + "-1.csv";
    String parquet = trips + ".parquet";
    Path suite = workspace.text("trips.yml", TaxiTrips.COLUMNS + "key: [trip]\n");
    // Parquet keeps the times without their offset.
    Path typed =
        workspace.text("typed.yml", Files.readString(suite).replace("timestamptz", "timestamp"));
    weir("`check`, CSV", 0, "check", csv, "--suite", suite);
    weir("`check`, Parquet", 0, "check", parquet, "--suite", typed);
    time("`Weir.check`, CSV", 0, workspace.withWeir(LibraryCheck.class, csv, suite));
    time("`Weir.check`, Parquet", 0, workspace.withWeir(LibraryCheck.class, parquet, typed));
    if (HAS_SPARK) {
      weir(
          "`check --engine spark`, Parquet",
          0,
          "check",
          parquet,
          "--suite",
          typed,
          "--engine=spark");
    }
    weir("`profile`, CSV", 0, "profile", csv);
    weir("`diff --key`, the two nights", 1, "diff", csv, trips + "-2.csv", "--key=trip");
    weir("`contract compat`", 0, "contract", "compat", suite, suite);
    weir("`contract export`", 0, "contract", "export", suite, "--format=odcs");
  }

  private void onLake(Path trips) throws IOException {
    Path project = workspace.folder.resolve("trips");
    Path moved = workspace.folder.resolve("trips-moved");
    Scratch.deleteTree(project);
    Scratch.deleteTree(moved);
    String at = "-C=" + project;
    deliver(trips + "-1.csv", project.resolve("inbox/1/trips.csv"));
    deliver(trips + "-riders.csv", project.resolve("inbox/1/riders.csv"));
    weir("`init` on the first night", 0, "init", project);
    Scratch.deleteTree(project.resolve("tables"));
    workspace.text("trips/tables/riders.yml", TaxiTrips.RIDERS);
    workspace.text("trips/tables/trips.yml", TaxiTrips.TRIPS);
    workspace.text("trips/tables/takings.yml", TaxiTrips.TAKINGS);

    if (HAS_SPARK) {
      weir("`run --engine spark`, the first night", 0, "run", at, "--engine=spark");
      Scratch.deleteTree(project.resolve("lake"));
    }
    weir("`run`, the first night", 0, "run", at);
    deliver(trips + "-2.csv", project.resolve("inbox/2/trips.csv"));
    weir("`run`, the second night", 0, "run", at);
    weir("`run`, nothing new", 0, "run", at);
    weir("`status`", 0, "status", at);
    weir("`sql`, a sum by day", 0, "sql", at, "select day, sum(fare) from trips group by 1");
    weir("`diff`, two releases", 1, "diff", at, "trips@1", "trips@2", "--key=trip");
    weir("`rows`", 0, "rows", at, "trips", "fare_between", "--format=csv");
    weir("`docs`", 0, "docs", at);
    weir("`replay`", 0, "replay", at, "trips");
    weir("`rollback`", 0, "rollback", at, 1);
    weir("`skip`", 0, "skip", at, "inbox/2/trips.csv");
    weir("`clean`", 0, "clean", at, "--keep=1", "--older-than=0s");
    weir("`relocate`", 0, "relocate", "-C", Files.move(project, moved));
    Scratch.deleteTree(moved);
  }

  private static void deliver(String file, Path target) throws IOException {
    Files.createDirectories(target.resolveSibling(""));
    Files.createLink(target, Path.of(file));
  }

  private void weir(String name, int exitCode, Object... arguments) throws IOException {
    time(name, exitCode, workspace.weir(arguments));
  }

  private void time(String name, int exitCode, List<String> command) throws IOException {
    Timing timing = Timing.of(command, exitCode, workspace.log());
    System.err.println(name + ": " + timing);
    timings.computeIfAbsent(name, unused -> new ArrayList<>()).add(timing);
  }
}
