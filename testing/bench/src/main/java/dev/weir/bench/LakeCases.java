package dev.weir.bench;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Measures what a lake's width and age cost. The baseline of each case is Weir on a small or young
 * lake.
 */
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

  /** Times a run with nothing new on 100 tables, beside one on 5. */
  static BenchmarkCase idle(Workspace workspace) throws IOException {
    return new BenchmarkCase(
        run(workspace, project(workspace, "wide", 20)),
        0,
        run(workspace, project(workspace, "narrow", 1)));
  }

  static BenchmarkCase oneOfMany(Workspace workspace) throws IOException {
    return nextNight(workspace, project(workspace, "wide", 20), project(workspace, "narrow", 1));
  }

  static BenchmarkCase thousandthRelease(Workspace workspace) throws IOException {
    Path old = project(workspace, "old", 1);
    Path young = project(workspace, "young", 1);
    System.err.println("making 1,000 releases");
    workspace.run(workspace.withWeir(ReleaseGenerator.class, old, 998));
    workspace.run(workspace.withWeir(ReleaseGenerator.class, young, 8));
    return nextNight(workspace, old, young);
  }

  /**
   * Times a run with new data for some of 20 groups, after 1,000 runs and 30 deliveries of each
   * table, beside one that writes no Data Docs. The first also writes the page of the second.
   */
  static BenchmarkCase docs(Workspace workspace, int changedGroups) throws IOException {
    Path project = workspace.folder.resolve("lake-docs");
    if (!Files.exists(project.resolve("lake/docs/runs/1000.html"))) {
      System.err.println("making 1,000 runs");
      workspace.run(workspace.withWeir(ReleaseGenerator.class, project(workspace, "docs", 1), 998));
      addGroups(workspace, project, 1, 20);
      for (int night = 0; night < 30; night++) {
        deliverGroups(project, 20);
      }
      workspace.run(run(workspace, project));
    }
    return new BenchmarkCase(
            run(workspace, project), 0, workspace.weir("run", "--no-docs", "-C", project))
        .after(command -> deliverGroups(project, changedGroups));
  }

  private static void deliverGroups(Path project, int groups) throws IOException {
    for (int table = 0; table < groups * 4; table++) {
      deliver(project, "g" + table / 4 + "_" + table % 4);
    }
  }

  private static BenchmarkCase nextNight(Workspace workspace, Path project, Path baseline) {
    return new BenchmarkCase(run(workspace, project), 0, run(workspace, baseline))
        .after(
            command ->
                deliver(
                    command.contains(project.toString()) ? project : baseline,
                    ReleaseGenerator.TABLE));
  }

  /** Each group is four tables, of which three reference the first, and a product. */
  private static Path project(Workspace workspace, String name, int groups) throws IOException {
    Path project = workspace.folder.resolve("lake-" + name);
    Scratch.deleteTree(project);
    addGroups(workspace, project, 0, groups);
    workspace.run(run(workspace, project));
    return project;
  }

  private static void addGroups(Workspace workspace, Path project, int first, int end)
      throws IOException {
    for (int group = first; group < end; group++) {
      String prefix = "g" + group + "_";
      String tables = project.getFileName() + "/tables/";
      for (int table = 0; table < 4; table++) {
        workspace.text(
            tables + prefix + table + ".yml",
            CONTRACT
                .replace("NAME", prefix + table)
                .replace("PARENT", table == 0 ? "not_null" : "{references: " + prefix + "0.id}"));
        deliver(project, prefix + table);
      }
      workspace.text(
          tables + prefix + "sum.yml",
          PRODUCT.replace("FIRST", prefix + 0).replace("LAST", prefix + 3));
    }
  }

  /** Delivers a hundred new rows. */
  static void deliver(Path project, String table) throws IOException {
    Path inbox = Files.createDirectories(project.resolve("inbox").resolve(table));
    int night = requireNonNull(inbox.toFile().list()).length;
    Files.writeString(
        inbox.resolve(night + ".csv"),
        IntStream.range(0, 100)
            .mapToObj(row -> (night * 100 + row) + "," + row + ",9.50\n")
            .collect(Collectors.joining("", "id,parent,amount\n", "")));
  }

  private static List<String> run(Workspace workspace, Path project) {
    return workspace.weir("run", "-C", project);
  }
}
