package dev.weir.lake.upkeep;

import static dev.weir.core.ExitCode.INVALID;
import static dev.weir.lake.TestLake.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.config.Node;
import dev.weir.lake.Lake;
import dev.weir.lake.TestLake;
import dev.weir.lake.catalog.TableState;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetentionPolicyTest {
  @TempDir Path temp;
  private TestLake lake;

  @BeforeEach
  void nameTheLake() {
    lake = new TestLake(temp.resolve("project"));
  }

  /** Enters the next release, and then lets some time pass. */
  private void release(Duration timeAsLatest, String... changed) {
    try (Lake opened = Lake.create(lake.settings())) {
      long release = opened.history().latestRelease() + 1;
      opened
          .history()
          .addRelease(
              release,
              Stream.of(changed).map(table -> TableState.empty(table, release, false)).toList(),
              null);
    }
    lake.pass(timeAsLatest);
  }

  private List<Long> expiring(RetentionPolicy policy) {
    return lake.read(opened -> policy.expiring(opened.history(), lake.now()));
  }

  private List<Long> expiring(String keep, String olderThan) {
    return expiring(RetentionPolicy.of(lake.settings(), option(keep), option(olderThan)));
  }

  private static Optional<Node> option(String value) {
    return Optional.ofNullable(value).map(text -> Node.scalar("option", Node.Kind.TEXT, text));
  }

  @Test
  void releaseAgesFromTheMomentTheNextTookItsPlace() {
    release(Duration.ofDays(200));
    release(Duration.ofDays(100));
    release(Duration.ofSeconds(1));

    assertThat(expiring(null, null)).isEmpty();
    assertThat(expiring(null, "200d")).isEmpty();
    assertThat(expiring(null, "1d")).containsExactly(1L);
    assertThat(expiring("3", "1d")).isEmpty();

    lake.configure("retention: 30d");
    assertThat(expiring(null, null)).containsExactly(1L);
    assertThat(expiring(null, "0")).containsExactly(1L, 2L);
  }

  @ParameterizedTest
  @CsvSource({"{keep: 0}, from 1 up", "30, such as 30d"})
  void wrongSettingIsExplained(String setting, String message) {
    lake.configure("retention: " + setting);

    assertRefused(() -> expiring(null, null), INVALID, "weir.yml:1", message);
  }

  @Test
  void streamLeavesTheReleasesAroundOtherTablesChangesAndAtFullHours() {
    release(Duration.ofDays(1), "orders");
    release(Duration.ofDays(8), "orders");
    release(Duration.ZERO, "orders");
    for (int release = 4; release <= 9; release++) {
      // Release 6 is the latest at a full hour.
      release(Duration.ofMinutes(release == 6 ? 30 : 6));
    }

    assertThat(expiring(new RetentionPolicy(2, Duration.ofMinutes(5), true)))
        .containsExactly(1L, 4L, 5L, 7L);
    assertThat(expiring(new RetentionPolicy(2, Duration.ofMinutes(5), false)))
        .containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
  }
}
