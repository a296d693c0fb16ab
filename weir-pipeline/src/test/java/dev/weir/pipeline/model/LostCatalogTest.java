package dev.weir.pipeline.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.lake.upkeep.CatalogRepair;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.fixture.SelectiveProject;
import dev.weir.testkit.CatalogRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * Plays a random history, and then loses the catalog. The rebuilt one must have the same rows, and
 * the next run must do what it would have done.
 */
class LostCatalogTest {
  private static final String STATE =
      "select table_name, delivery, path, state, release, loaded, quarantined from"
          + " quality.deliveries order by delivery";

  private SelectiveProject project;
  private Random random;
  private int night;

  @Property(tries = 1, seed = "18", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void rebuiltCatalogIsTheLostOne(@ForAll long seed) throws IOException {
    play(seed, 4, false);
  }

  @Property(tries = 6, seed = "81", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  @net.jqwik.api.Tag("slow")
  void afterLongHistoriesOnBothKindsOfCatalog(@ForAll long seed) throws IOException {
    play(seed, 14, (seed & 1) == 1);
  }

  private void play(long seed, int steps, boolean isOnPostgres) throws IOException {
    try (Scratch scratch = Scratch.temporary()) {
      project = new SelectiveProject(scratch.newFile("project"));
      random = new Random(seed);
      night = 0;
      project.write("weir.yml", "");
      if (isOnPostgres) {
        project.usePostgres();
      }
      writeContracts();
      // The versions of one key arrive out of order, and only the catalog knows the right one.
      for (int version : List.of(2, 5, 1, 6, 3, 4)) {
        project.deliver(version, "customers", "id,version", "1," + version);
        if (version % 3 == 0) {
          project.run(0);
        }
      }
      project.run(0);
      assertThat(project.rows("from customers")).containsExactly("1|6");
      night = 6;
      for (int step = 0; step < steps; step++) {
        step();
      }
      compare(scratch.newFile("copy"));
    }
  }

  private void writeContracts() {
    project.contract(
        "customers",
        "{from: {files: 'inbox/*/customers.csv'}, load: merge, key: [id], columns: {id: int,"
            + " version: int}}");
    project.contract("orders", ProjectFolder.ORDERS + "max_invalid: 1\n");
    project.contract("total", "from: {sql: 'select sum(version) as n from customers'}");
  }

  /** A command may be refused, which is part of a history too. */
  private void step() {
    night++;
    String path = "inbox/" + night + "/orders.csv";
    CallResult<?> result =
        switch (random.nextInt(8)) {
          case 0 -> project.replay("customers", "orders");
          case 1 -> project.rollback(1 + random.nextInt(project.releases().size()));
          case 2 -> blockedBy(night + ",-1").skip(path);
          case 3 -> blockedBy(night + ",-1").accept(path);
          case 4 ->
              blockedBy(night + ",n/a")
                  .readmit("orders", project.quarantineCsv("orders").replace("n/a", "7"));
          case 5 -> project.remove("total");
          case 6 -> project.clean(2);
          default -> {
            writeContracts();
            project.deliver(night, "customers", "id,version", random.nextInt(3) + "," + night);
            yield project.run();
          }
        };
    assertThat(result.exit()).as(result.err()).isIn(0, 1, 2);
  }

  private PipelineProject blockedBy(String row) {
    project.orders(night, row, (1000 + night) + ",5");
    var unused = project.run();
    return project;
  }

  private void compare(Path elsewhere) throws IOException {
    assertThat(CatalogRepair.check(project.settings()).findings()).isEmpty();
    project.deliver(0, "customers", "id,version", "1,0");
    project.orders(night + 1, "9999,5");

    for (Path file : project.files("").keySet()) {
      Path target = elsewhere.resolve(project.root().relativize(file));
      Files.createDirectories(target.getParent());
      Files.copy(file, target, StandardCopyOption.COPY_ATTRIBUTES);
    }
    Map<String, List<String>> rows = CatalogRows.of(project.catalogUrl());
    List<Object> expected = nextRun(project);

    // The copy goes to the same path, so that no row has a reason to differ.
    Scratch.deleteTree(project.root());
    Files.move(elsewhere, project.root());
    Files.deleteIfExists(project.root().resolve("lake/catalog.db"));
    project.write("weir.yml", "");
    CatalogRepair.execute(project.settings());

    assertThat(CatalogRows.of(project.catalogUrl())).isEqualTo(rows);
    assertThat(nextRun(project)).isEqualTo(expected);
    assertThat(CatalogRepair.check(project.settings()).findings()).isEmpty();
  }

  private static List<Object> nextRun(PipelineProject project) {
    return List.of(
        project.run().exit(),
        project.releases(),
        project.rows(STATE),
        project.rows("from customers order by all"),
        project.rows("select * from orders order by all"));
  }
}
