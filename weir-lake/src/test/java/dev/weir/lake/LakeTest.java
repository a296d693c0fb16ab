package dev.weir.lake;

import static dev.weir.core.ExitCode.COULD_NOT_RUN;
import static dev.weir.core.ExitCode.INVALID;
import static dev.weir.lake.TestLake.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lake.store.RawCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestLake.Backend.class)
class LakeTest {
  @Parameter TestLake.Backend backend;
  @TempDir Path temp;
  private TestLake lake;

  @BeforeEach
  void chooseCatalog() {
    lake = new TestLake(temp.resolve("project"), backend);
  }

  @Test
  void readerCreatesNoLake() {
    assertThat(Lake.open(lake.settings())).isEmpty();
    assertRefused(lake::latestRelease, INVALID, "There is no lake at", "weir run");
    assertThat(lake.path("")).doesNotExist();
  }

  @Test
  void readerSeesOneReleaseAndHoldsNobodyUp() {
    Consumer<TestLake.Writer> night =
        writer -> {
          writer.lake.deliveries().add("orders", "orders.csv", "", 1, new RawCopy("", 0, "raw"));
          writer.append("orders", 1).publish();
        };
    lake.write(night);
    try (Lake reader = Lake.require(lake.settings())) {
      assertThat(reader.history().latestRelease()).isEqualTo(1);
      lake.write(night);
      assertThat(reader.history().latestRelease()).isEqualTo(1);
      assertThat(reader.deliveries().all()).hasSize(1);
    }
    assertThat(lake.latestRelease()).isEqualTo(2);
  }

  @Test
  void whatItStoresIsDatedByItsClock() {
    lake.write(
        writer -> {
          assertThat(writer.lake.clock().instant()).isEqualTo(lake.now());
          writer.lake.deliveries().add("orders", "orders.csv", "", 1, new RawCopy("", 0, "raw"));
          writer.lake.outbox(writer.lease).add("hook", List.of("text"), "");
          writer.append("orders", 1).publish();
          writer.lake.history().expire(List.of(1L));

          assertThat(
                  List.of(
                      writer.lake.deliveries().byId(1).arrivedAt(),
                      writer.lake.outbox(writer.lease).pending("hook").get(0).queuedAt(),
                      writer.lake.history().publishedAt(1),
                      writer.lake.history().expiries().get(1L)))
              .containsOnly("2026-03-10T12:30:00Z");
          assertThat(writer.lake.database().number("SELECT max(recorded_at) FROM weir_checksums"))
              .isEqualTo(lake.now().toEpochMilli());
        });
  }

  @Test
  void newerFormatVersionIsRefused() {
    lake.create();
    lake.alterCatalog("UPDATE weir_lake SET format_version = 3");

    assertRefused(lake::create, COULD_NOT_RUN, "format version 3");
    assertRefused(lake::latestRelease, COULD_NOT_RUN, "format version 3");
    assertRefused(() -> Lake.open(lake.settings()), COULD_NOT_RUN, "format version 3");
  }

  @Test
  void movedLakeIsRefused() throws IOException {
    lake.publish(1);
    TestLake moved = new TestLake(Files.move(lake.project(), temp.resolve("moved")));

    assertRefused(moved::create, COULD_NOT_RUN, "was moved or copied from");
    assertRefused(moved::latestRelease, COULD_NOT_RUN, "was moved or copied from");
    assertThat(lake.project()).doesNotExist();
  }

  @Test
  void folderWithOtherFilesDoesNotBecomeALake() {
    Path mine = TestLake.write(lake.path("work/thesis.txt"), "mine");

    assertRefused(lake::create, INVALID, "it holds 'work'");
    assertThat(mine).hasContent("mine");
  }

  @Test
  void lakeIsForItsOwnerOnly() throws IOException {
    lake.create();

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(lake.path(""))))
        .isEqualTo("rwx------");
  }
}
