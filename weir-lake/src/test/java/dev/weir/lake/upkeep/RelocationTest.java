package dev.weir.lake.upkeep;

import static dev.weir.core.ExitCode.COULD_NOT_RUN;
import static dev.weir.core.ExitCode.INVALID;
import static dev.weir.lake.TestLake.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lake.TestLake;
import dev.weir.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RelocationTest {
  @TempDir Path temp;

  private static TestLake publishTwice(TestLake lake) {
    lake.write(
        writer -> {
          writer.append("orders", 1).replace("total", 10).publish();
          writer.append("orders", 2).replace("total", 30).publish();
        });
    return lake;
  }

  private static Relocation.Result relocate(TestLake lake, boolean takeOver) {
    return Relocation.execute(lake.settings(), takeOver);
  }

  private static void clean(TestLake lake) {
    Cleanup.execute(lake.settings(), new RetentionPolicy(10, Duration.ZERO, false), false);
  }

  private static void assertUsable(TestLake there) {
    there.publish(3);
    clean(there);
    assertThat(there.ids("orders", 1)).containsExactly(1L);
    assertThat(there.ids("total", 1)).containsExactly(10L);
    assertThat(there.ids("orders")).containsExactly(1L, 2L, 3L);
  }

  @ParameterizedTest
  @EnumSource(TestLake.Backend.class)
  void movedLakeKeepsAllReleases(TestLake.Backend backend) throws IOException {
    TestLake lake = publishTwice(new TestLake(temp.resolve("project"), backend));
    assertThat(relocate(lake, false).changed()).isFalse();
    TestLake moved = new TestLake(Files.move(lake.project(), temp.resolve("moved")));
    assertRefused(() -> clean(moved), COULD_NOT_RUN, "weir relocate");

    assertThat(relocate(moved, false))
        .isEqualTo(
            new Relocation.Result(lake.path("").toString(), moved.path("").toString(), true));

    assertUsable(moved);
    assertThat(lake.project()).doesNotExist();
  }

  @Test
  void copyLeavesTheOriginalAloneAndOutlivesFailedAttempts() throws IOException {
    TestLake lake = publishTwice(new TestLake(temp.resolve("project")));
    Map<Path, Integer> original = lake.files("");
    TestLake copy = lake.copyTo(temp.resolve("project copy"));

    Path data = copy.file("tables/orders/data", ".parquet");
    byte[] whole = Files.readAllBytes(data);
    Files.write(data, Arrays.copyOf(whole, 10));
    assertRefused(() -> relocate(copy, false), COULD_NOT_RUN, data + " is missing or cut short");
    Files.write(data, whole);
    copy.failing("UPDATE", "weir_lake", () -> relocate(copy, false));
    assertRefused(copy::create, COULD_NOT_RUN, "was moved or copied");

    relocate(copy, false);
    assertUsable(copy);
    assertThat(lake.files("")).isEqualTo(original);
  }

  @Test
  void copyTakesASharedCatalogOnlyWhenTold() throws IOException {
    TestLake lake = publishTwice(new TestLake(temp.resolve("project"), TestLake.Backend.POSTGRES));
    TestLake copy = lake.copyTo(temp.resolve("project copy"));

    assertRefused(() -> relocate(copy, false), INVALID, "which still exists", "--take-over");
    assertThat(lake.ids("orders")).containsExactly(1L, 2L);

    relocate(copy, true);
    assertRefused(lake::create, COULD_NOT_RUN, "was moved or copied");
    assertUsable(copy);
  }

  @Test
  void copyWithACopyOfTheCatalogIsALakeOfItsOwn() throws IOException {
    PostgresServer.Database database = PostgresServer.newDatabase();
    TestLake lake = new TestLake(temp.resolve("project"));
    lake.use(database);
    TestLake copy = publishTwice(lake).copyTo(temp.resolve("project copy"));
    var twin = new PostgresServer.Database(database.port(), database.name() + "twin");
    database.execute("create database " + twin.name() + " template " + database.name());

    lake.use(twin);
    assertRefused(() -> clean(lake), COULD_NOT_RUN, "another copy of this catalog");
    lake.use(database);
    copy.use(twin);

    relocate(copy, false);
    assertUsable(copy);
    assertThat(lake.ids("orders")).containsExactly(1L, 2L);
  }
}
