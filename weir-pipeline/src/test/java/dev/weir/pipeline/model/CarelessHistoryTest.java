package dev.weir.pipeline.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.journal.TableStatistics;
import dev.weir.core.origin.Load;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.PipelineProject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Plays a {@link CarelessSender} and an operator who edits contracts, replays, rolls back and
 * cleans. While every file is whole, no run may block and the table must be the sender's. To play
 * more: {@code -Dweir.histories=FIRST-LAST}.
 */
class CarelessHistoryTest {
  private static final String ROWS = "select id, amount from orders order by id, amount";
  private static final int STEPS = 14;
  private static final Pattern NEW_RELEASE = Pattern.compile("Release (\\d+) (has new|rebuilds)");

  private final List<String> log = new ArrayList<>();
  private final TreeMap<Long, List<String>> releases = new TreeMap<>();
  private PipelineProject project;
  private Random random;
  private Load.Mode mode;
  private CarelessSender sender;
  private boolean isRolledBack;

  static IntStream seeds() {
    String[] range = System.getProperty("weir.histories", "1741-1743").split("-", -1);
    return IntStream.rangeClosed(Integer.parseInt(range[0]), Integer.parseInt(range[1]));
  }

  @ParameterizedTest
  @ValueSource(ints = {1744, 1745, 1746, 1747, 1748, 1749})
  @Tag("slow")
  void moreHistories(int seed, @TempDir Path folder) {
    theTableIsWhatTheSenderMeant(seed, folder);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theTableIsWhatTheSenderMeant(int seed, @TempDir Path folder) {
    project = new PipelineProject(folder);
    random = new Random(seed * 7919L);
    mode = List.of(Load.Mode.values()).get(seed % 3);
    project.write("weir.yml", "");
    editContracts("int");
    sender = new CarelessSender(project, random, mode, log);
    try {
      run();
      for (int step = 0; step < STEPS; step++) {
        step();
      }
      sender.mend();
      run();
      if (isRolledBack) {
        replay();
      }
      project.verify().exits(0);
      releases.forEach((release, rows) -> assertThat(project.rows(ROWS, release)).isEqualTo(rows));
      assertThat(project.writeDocs(TableStatistics.Effort.QUICK).exits(0).err()).isEmpty();
    } catch (AssertionError e) {
      throw new AssertionError(
          mode + " history:\n" + String.join("\n", log) + "\n" + e.getMessage(), e.getCause());
    }
  }

  private void step() {
    switch (random.nextInt(16)) {
      case 0, 1, 2, 3 -> run();
      case 4 -> {
        run();
        if (!sender.hasBrokenFile()) {
          replay();
        }
      }
      case 5 -> rollBack();
      case 6 -> {
        if (random.nextBoolean()) {
          editContracts("bigint");
        } else {
          clean();
        }
      }
      default -> sender.act();
    }
  }

  private void editContracts(String type) {
    log.add("edit contracts");
    project.contract(
        "orders",
        """
        from: {files: 'inbox/**/*.csv*'}
        load: %s
        %s
        %s
        columns:
          id: int
          amount: {type: %s, checks: [{between: {min: %d}}]}
        """
            .formatted(
                mode.name().toLowerCase(Locale.ROOT),
                mode == Load.Mode.MERGE || random.nextBoolean() ? "key: id" : "",
                random.nextInt(4) == 0 ? "partition_by: id" : "",
                type,
                -random.nextInt(9)));
    project.contract(
        "total",
        "from: {sql: 'select sum(amount + %1$d - %1$d) as n from orders'}"
            .formatted(random.nextInt(9)));
  }

  private void run() {
    log.add("run");
    CallResult<?> result = project.run();
    sender.collected();
    if (isRolledBack || sender.hasBrokenFile()) {
      assertThat(result.exit()).as(result.out() + result.err()).isIn(0, 1);
      assertThat(published(result)).isSubsetOf(sender.sentRows());
    } else {
      verify(result);
    }
  }

  private void replay() {
    log.add("replay");
    isRolledBack = false;
    verify(project.replay("orders"));
  }

  private void verify(CallResult<?> result) {
    List<String> rows = published(result.exits(0));
    assertThat(rows).as(result.out()).isEqualTo(sender.table());
    assertThat(
            project.rows(
                "select n = (select sum(amount) from orders), (select bool_and(delivered = loaded +"
                    + " quarantined) from quality.deliveries where state = 'published') from"
                    + " total"))
        .containsExactly("true|true");
  }

  private List<String> published(CallResult<?> result) {
    List<String> rows = project.rows(ROWS);
    Matcher release = NEW_RELEASE.matcher(result.out());
    if (release.find()) {
      releases.put(Long.valueOf(release.group(1)), rows);
    }
    return rows;
  }

  private void rollBack() {
    long target = List.copyOf(releases.keySet()).get(random.nextInt(releases.size()));
    log.add("rollback " + target);
    project.rollback(target).exits(0);
    assertThat(project.rows(ROWS)).isEqualTo(releases.get(target));
    releases.put(releases.lastKey() + 1, releases.get(target));
    isRolledBack = true;
  }

  private void clean() {
    log.add("clean");
    project.clean(2).exits(0);
    releases.headMap(releases.lastKey() - 1).clear();
  }
}
