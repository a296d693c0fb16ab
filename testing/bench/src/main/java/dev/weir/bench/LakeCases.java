package dev.weir.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a lake's width and age cost. The baseline of each case is Weir on a small or young lake. */
final class LakeCases {
  private static final String CONTRACT =
      """
      from: {files: 'inbox/NAME/*.csv', settle: 0s}
      columns:
        id: {type: bigint, checks: [not_null, unique]}
        parent: {type: bigint, checks: [PARENT]}
        amount: {type: decimal(12,2), checks: [{between: {min: 0}}]}
      """;
  private static final String PRODUCT =
      """
      from: {sql: 'select a.id, sum(b.amount) as amount from FIRST a join LAST b on b.parent = a.id group by 1'}
      checks: [{row_count: {min: 1}}]
      """;

  private LakeCases() {}

  /** A run with nothing new on 100 tables, beside one on 5. */
  static BenchmarkCase idle(Workspace shop) throws IOException, InterruptedException {
    return new BenchmarkCase(
        run(shop, project(shop, "wide", 20)), 0, run(shop, project(shop, "narrow", 1)), null);
  }

  static BenchmarkCase oneOfMany(Workspace shop) throws IOException, InterruptedException {
    return nextNight(shop, project(shop, "wide", 20), project(shop, "narrow", 1));
  }

  static BenchmarkCase thousandthRelease(Workspace shop) throws IOException, InterruptedException {
    Path old = project(shop, "old", 1);
    Path young = project(shop, "young", 1);
    System.err.println("making 1,000 releases");
    Timing.of(shop.withWeir(ReleaseGenerator.class, old, 998), 0, shop.log());
    Timing.of(shop.withWeir(ReleaseGenerator.class, young, 8), 0, shop.log());
    return nextNight(shop, old, young);
  }

  /**
   * A run with new data for some of 20 groups, after 1,000 runs and 30 deliveries of each table,
   * beside one that writes no Data Docs. The first also writes the page of the second.
   */
  static BenchmarkCase docs(Workspace shop, int changedGroups)
      throws IOException, InterruptedException {
    Path project = shop.folder.resolve("lake-docs");
    if (!Files.exists(project.resolve("lake/docs/runs/1000.html"))) {
      System.err.println("making 1,000 runs");
      Timing.of(
          shop.withWeir(ReleaseGenerator.class, project(shop, "docs", 1), 998), 0, shop.log());
      addGroups(shop, project, 1, 20);
      for (int night = 0; night < 30; night++) {
        deliverGroups(project, 20);
      }
      Timing.of(run(shop, project), 0, shop.log());
    }
    return new BenchmarkCase(
        run(shop, project),
        0,
        shop.weir("run", "--no-docs", "-C", project),
        null,
        command -> deliverGroups(project, changedGroups));
  }

  private static void deliverGroups(Path project, int groups) throws IOException {
    for (int table = 0; table < groups * 4; table++) {
      deliver(project, "g" + table / 4 + "_" + table % 4);
    }
  }

  private static BenchmarkCase nextNight(Workspace shop, Path project, Path baseline) {
    return new BenchmarkCase(
        run(shop, project),
        0,
        run(shop, baseline),
        null,
        command ->
            deliver(
                command.contains(project.toString()) ? project : baseline, ReleaseGenerator.TABLE));
  }

  /** Each group is four tables, of which three reference the first, and a product. */
  private static Path project(Workspace shop, String name, int groups)
      throws IOException, InterruptedException {
    Path project = shop.folder.resolve("lake-" + name);
    Benchmark.remove(project);
    addGroups(shop, project, 0, groups);
    Timing.of(run(shop, project), 0, shop.log());
    return project;
  }

  private static void addGroups(Workspace shop, Path project, int first, int end)
      throws IOException {
    for (int group = first; group < end; group++) {
      String prefix = "g" + group + "_";
      String tables = project.getFileName() + "/tables/";
      for (int table = 0; table < 4; table++) {
        shop.text(
            tables + prefix + table + ".yml",
            CONTRACT
                .replace("NAME", prefix + table)
                .replace("PARENT", table == 0 ? "not_null" : "{references: " + prefix + "0.id}"));
        deliver(project, prefix + table);
      }
      shop.text(
          tables + prefix + "sum.yml",
          PRODUCT.replace("FIRST", prefix + 0).replace("LAST", prefix + 3));
    }
  }

  /** A hundred new rows. */
  static void deliver(Path project, String table) throws IOException {
    Path inbox = Files.createDirectories(project.resolve("inbox").resolve(table));
    int night = requireNonNull(inbox.toFile().list()).length;
    Files.writeString(
        inbox.resolve(night + ".csv"),
        IntStream.range(0, 100)
            .mapToObj(row -> (night * 100 + row) + "," + row + ",9.50\n")
            .collect(Collectors.joining("", "id,parent,amount\n", "")));
  }

  private static List<String> run(Workspace shop, Path project) {
    return shop.weir("run", "-C", project);
  }
}
