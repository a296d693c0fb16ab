package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.StockIceberg;
import dev.weir.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RelocateTest extends ProjectTest {
  private void publishTwice() {
    project.contract("total", "from: {sql: 'select sum(amount) as amount from orders'}");
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, "2,20");
    project.run(0);
  }

  private TempProject copy() throws IOException {
    Path target = temp.resolve("project copy");
    try (Stream<Path> files = Files.walk(project.root())) {
      for (Path file : files.toList()) {
        Files.copy(
            file,
            target.resolve(project.root().relativize(file)),
            StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
    return new TempProject(target);
  }

  private static void assertUsable(TempProject there) {
    there.orders(3, "3,30");
    there.run(0);
    there.weir("clean").exits(0);
    assertThat(there.rows("from orders, total", 1)).containsExactly("1|10|10");
    assertThat(there.rows("from total")).containsExactly("60");
    for (int release = 1; release <= 3; release++) {
      assertThat(StockIceberg.records(there, "tables.orders", release)).isEqualTo(release);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void movedLakeKeepsAllReleases(boolean isOnPostgres) throws IOException {
    if (isOnPostgres) {
      project.usePostgres();
    }
    publishTwice();
    project.weir("relocate").exits(0).says("was not moved");
    TempProject moved = new TempProject(Files.move(project.root(), temp.resolve("moved")));
    moved.weir("clean").exits(3).says("weir relocate");
    moved.weir("relocate").exits(0).says("now usable at " + moved.root());
    assertUsable(moved);
    assertThat(project.root()).doesNotExist();
  }

  @Test
  void copyLeavesTheOriginalAloneAndOutlivesFailedAttempts() throws IOException {
    publishTwice();
    Map<Path, Integer> original = project.files("lake");
    TempProject copy = copy();
    Path data = copy.files("lake/tables/orders/data").keySet().iterator().next();
    byte[] whole = Files.readAllBytes(data);
    Files.write(data, Arrays.copyOf(whole, 10));
    copy.weir("relocate").exits(3).says(data + " is missing or cut short");
    Files.write(data, whole);
    copy.alterCatalog(
        "CREATE TRIGGER fault BEFORE UPDATE ON weir_lake BEGIN SELECT RAISE(ABORT, 'no'); END");
    copy.weir("relocate").exits(3);
    copy.alterCatalog("DROP TRIGGER fault");
    copy.run(3).says("was moved or copied");

    copy.weir("relocate").exits(0);
    assertUsable(copy);
    assertThat(project.files("lake")).isEqualTo(original);
  }

  @Test
  void copyTakesASharedCatalogOnlyWhenTold() throws IOException {
    project.usePostgres();
    publishTwice();
    TempProject copy = copy();
    copy.weir("relocate").exits(2).says("which still exists", "--take-over");
    assertThat(project.ids()).containsExactly("1", "2");

    copy.weir("relocate", "--take-over").exits(0);
    project.run(3).says("was moved or copied");
    assertUsable(copy);
  }

  @Test
  void copyWithACopyOfTheCatalogIsALakeOfItsOwn() throws IOException {
    PostgresServer.Database database = project.usePostgres();
    publishTwice();
    TempProject copy = copy();
    PostgresServer.Database twin =
        new PostgresServer.Database(database.port(), database.name() + "twin");
    database.execute("create database " + twin.name() + " template " + database.name());
    String setting = project.read("weir.yml");
    project.write("weir.yml", "catalog: " + twin.jdbcUrlWithLogin());
    project.weir("clean").exits(3).says("another copy of this catalog");
    copy.write("weir.yml", project.read("weir.yml"));
    project.write("weir.yml", setting);

    copy.weir("relocate").exits(0);
    assertUsable(copy);
    assertThat(project.ids()).containsExactly("1", "2");
  }
}
