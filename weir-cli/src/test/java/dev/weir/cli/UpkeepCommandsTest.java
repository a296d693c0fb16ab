package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The options and the wording of {@code weir clean} and {@code weir relocate}. */
class UpkeepCommandsTest extends CommandLineFixture {
  private void publish(int releases) {
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, "2,10");
    project.run(0);
    for (int release = 3; release <= releases; release++) {
      project.weir("rollback", "2").exits(0);
    }
  }

  @Test
  void cleanSaysWhatExpiresAndWhatStays() {
    publish(4);

    assertThat(
            project
                .weir("clean", "--dry-run", "--json", "--older-than", "0")
                .exits(0)
                .json()
                .get("oldest_release")
                .asLong())
        .isEqualTo(4);
    project.weir("clean", "--keep", "3", "--dry-run").exits(0).says("Would expire 1 release and");
    project.weir("clean", "--keep", "3").exits(0).says("Expired 1 release", "Kept releases 2 to 4");
    project.weir("sql", "from orders", "--release", "1").exits(2).says("The releases are 2 to 4");
    project
        .weir("clean", "--keep", "9")
        .exits(0)
        .says("Expired 0 releases and deleted 0 files", "Kept releases 2 to 4");

    project.alterCatalog("UPDATE weir_releases SET expired_at = published_at WHERE release = 3");
    project.weir("clean").exits(0).says("Kept 2 of releases 2 to 4");
    project.weir("rollback", "3").exits(2).says("Release 3 has expired", "kept are 2 and 4");
  }

  @Test
  void relocateSaysWhetherTheLakeWasMoved() throws IOException {
    project.run(0);
    project.weir("relocate").exits(0).says("was not moved");
    CommandLineProject moved =
        new CommandLineProject(Files.move(project.root(), temp.resolve("moved")));

    moved.weir("relocate").exits(0).says("now usable at " + moved.root());
  }

  @Test
  void relocateTakesASharedCatalogOnlyWhenTold() {
    project.usePostgres();
    project.run(0);
    CommandLineProject copy = new CommandLineProject(temp.resolve("copy"));
    Stream.of("weir.yml", "lake/catalog.id").forEach(name -> copy.write(name, project.read(name)));

    copy.weir("relocate").exits(2).says("--take-over");
    copy.weir("relocate", "--take-over").exits(0);
  }
}
