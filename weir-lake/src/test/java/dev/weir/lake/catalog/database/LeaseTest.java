package dev.weir.lake.catalog.database;

import static dev.weir.core.ExitCode.COULD_NOT_RUN;
import static dev.weir.lake.TestLake.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.lake.Lake;
import dev.weir.lake.TestLake;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestLake.Backend.class)
class LeaseTest {
  @Parameter TestLake.Backend backend;
  @TempDir Path temp;
  private TestLake lake;

  @BeforeEach
  void chooseCatalog() {
    lake = new TestLake(temp.resolve("project"), backend);
  }

  @Test
  void secondWriterWaitsForTheFirstAndThenSeesItsRelease() {
    CompletableFuture<Boolean> waiting = new CompletableFuture<>();
    Progress progress =
        new Progress() {
          @Override
          public void step(String label) {
            waiting.complete(true);
          }

          @Override
          public void track(DoubleSupplier fraction) {}
        };
    List<CompletableFuture<Long>> second = new ArrayList<>();

    lake.write(
        first -> {
          second.add(
              CompletableFuture.supplyAsync(
                  () -> {
                    try (Lake other = Lake.require(lake.settings());
                        Lease lease = other.lock(progress)) {
                      assertThat(lease.turn()).isEqualTo(first.lease.turn() + 1);
                      return other.history().latestRelease();
                    }
                  }));
          CompletableFuture.anyOf(waiting, second.get(0)).join();
          first.append("orders", 1).publish();
        });

    assertThat(second.get(0).join()).isEqualTo(1);
  }

  @Test
  void holderThatWasReplacedCommitsNothing() {
    lake.publish(1);

    lake.write(
        writer -> {
          writer.append("orders", 2);
          lake.alterCatalog("UPDATE weir_lock SET holder = 'another', expires_at = 0");

          assertRefused(writer::publish, COULD_NOT_RUN, "another took over");
          assertThat(writer.lease.explain(WeirException.couldNotRun("A file is missing.")))
              .hasMessageContaining("another took over");
        });

    assertThat(lake.ids("orders")).containsExactly(1L);
  }

  @Test
  void onlyAHolderThatDidNotLetGoCountsAsACrash() {
    lake.create();
    lake.write(writer -> assertThat(writer.lease.followsCrash()).isFalse());

    lake.alterCatalog("UPDATE weir_lock SET holder = 'dead'");

    lake.write(writer -> assertThat(writer.lease.followsCrash()).isTrue());
  }

  @Test
  void workThatFailsIsUndone() {
    lake.write(
        writer -> {
          Runnable work =
              () -> {
                writer.lake.deliveries().setCursor("orders", "7");
                throw WeirException.couldNotRun("stop");
              };

          assertRefused(() -> writer.lease.write(work), COULD_NOT_RUN, "stop");
          assertThat(writer.lake.deliveries().cursor("orders")).isEmpty();
        });
  }
}
