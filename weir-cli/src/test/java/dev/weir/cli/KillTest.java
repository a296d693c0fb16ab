package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Pause;
import dev.weir.lake.upkeep.CatalogRepair;
import dev.weir.pipeline.fixture.NightlyDeliveries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests real processes that die or stall. {@code .ci/faults} runs far more of them. */
@Timeout(1200)
class KillTest extends CommandLineFixture {

  private static final int KILLS = Integer.getInteger("weir.kills", 1);
  private static final long SEED = Long.getLong("weir.seed", 1);
  private static final int KILLED = 128 + 9;

  private final Map<Process, Path> started = new HashMap<>();
  private NightlyDeliveries shop;
  private Connection catalog;

  /** How far a run has come. */
  private enum Phase {
    STARTING,
    WORKING,
    PUBLISHING,
    REPORTING
  }

  private void open(boolean isOnPostgres) throws SQLException {
    if (isOnPostgres) {
      project.usePostgres();
    }
    shop = new NightlyDeliveries(project, project::run);
    shop.deliver();
    shop.finish();
    catalog = DriverManager.getConnection(project.catalogUrl());
  }

  @AfterEach
  void endProcesses() throws SQLException {
    started.keySet().forEach(process -> process.destroyForcibly().onExit().join());
    if (catalog != null) {
      catalog.close();
    }
  }

  private Process start(String... args) throws IOException {
    Path log = temp.resolve(started.size() + ".log");
    Process process = JavaProcess.weir(project, log, args);
    started.put(process, log);
    return process;
  }

  private CommandLineProject.Result resultOf(Process process) throws IOException {
    return new CommandLineProject.Result(
        process.onExit().join().exitValue(), Files.readString(started.get(process)), "");
  }

  private long number(String query) {
    try (Statement statement = catalog.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      return row.next() ? row.getLong(1) : 0;
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private static void await(List<Process> processes, BooleanSupplier condition) {
    while (processes.stream().anyMatch(Process::isAlive) && !condition.getAsBoolean()) {
      Pause.of(Duration.ofMillis(3));
    }
  }

  /** Waits until a process is in a phase, and returns it. If all end first, it returns any. */
  private Process reach(Phase phase, List<Process> processes) {
    Supplier<Optional<Process>> holder =
        () -> {
          long id = number("SELECT process FROM weir_lock");
          return processes.stream().filter(process -> process.pid() == id).findFirst();
        };
    if (phase != Phase.STARTING) {
      await(processes, () -> holder.get().isPresent());
    }
    Process found = holder.get().orElse(processes.get(0));
    if (phase == Phase.PUBLISHING) {
      java.io.File data = project.root().resolve("lake/tables/customers/data").toFile();
      int files = data.list().length;
      await(List.of(found), () -> data.list().length != files);
    }
    return found;
  }

  /** Measures the milliseconds that an undisturbed run spends in each phase. */
  private Map<Phase, Long> measurePhases() throws IOException {
    shop.deliver();
    long begun = System.currentTimeMillis();
    List<Process> run = List.of(start("run"));
    reach(Phase.WORKING, run);
    long locked = System.currentTimeMillis();
    reach(Phase.PUBLISHING, run);
    long publishing = System.currentTimeMillis();
    await(run, () -> !isOpen());
    long published = System.currentTimeMillis();
    resultOf(run.get(0)).exits(0);
    // The phase reaches a little beyond the commit, which is the last moment of its phase.
    return lengths(locked - begun, publishing - locked, (published - publishing) * 5 / 4);
  }

  private boolean isOpen() {
    return number("SELECT count(*) FROM weir_deliveries WHERE state = 'published'")
        < 2L * shop.nights();
  }

  private static Map<Phase, Long> lengths(long starting, long working, long publishing) {
    return Map.of(
        Phase.STARTING,
        starting,
        Phase.WORKING,
        working,
        Phase.PUBLISHING,
        publishing,
        Phase.REPORTING,
        publishing / 2);
  }

  @Test
  void killedRunsLoseNothingAndReadersSeeWholeReleases() throws Exception {
    killRuns(false);
  }

  @Test
  @Tag("slow")
  @Tag("faults")
  void killedRunsLoseNothingOnPostgres() throws Exception {
    killRuns(true);
  }

  private void killRuns(boolean isOnPostgres) throws Exception {
    open(isOnPostgres);
    Random random = new Random(SEED + (isOnPostgres ? 1 : 0));
    Map<Phase, Long> lengths = KILLS > 1 ? measurePhases() : lengths(1000, 1000, 200);
    AtomicBoolean isOver = new AtomicBoolean();
    CompletableFuture<Integer> reader = CompletableFuture.supplyAsync(() -> read(isOver));
    Map<Phase, Integer> kills = new TreeMap<>();
    try {
      while (kills.values().stream().mapToInt(count -> count).sum() < KILLS && !reader.isDone()) {
        shop.deliver();
        List<Process> rivals = new ArrayList<>(List.of(start("run"), start("run")));
        while (!rivals.isEmpty()) {
          // Most kills go where the most can break.
          Phase drawn = Phase.values()[Math.min(2, (random.nextInt(10) + 2) / 3)];
          Phase phase = isOpen() ? drawn : Phase.REPORTING;
          Process victim = reach(phase, rivals);
          victim.waitFor(random.nextLong(lengths.get(phase) + 1), TimeUnit.MILLISECONDS);
          CommandLineProject.Result result = resultOf(victim.destroyForcibly());
          if (result.exit() == KILLED) {
            kills.merge(isOpen() ? phase : Phase.REPORTING, 1, Integer::sum);
          } else {
            result.exits(0);
          }
          rivals.remove(victim);
        }
        if (random.nextInt(3) == 0) {
          shop.finish();
        }
        if (random.nextInt(8) == 0) {
          project.weir("clean", "--keep", "5").exits(0);
        }
      }
    } finally {
      isOver.set(true);
    }
    int reads = reader.join();
    shop.finish();
    assertThat(CatalogRepair.check(project.settings()).findings()).isEmpty();
    project.weir("clean", "--keep", "1").exits(0);
    assertThat(shop.publishedNights()).isEqualTo(shop.nights());
    System.out.printf(
        "%s, seed %d: kills %s, %d nights, %d whole reads%n",
        isOnPostgres ? "PostgreSQL" : "SQLite", SEED, kills, shop.nights(), reads);
  }

  private int read(AtomicBoolean isOver) {
    int reads = 0;
    for (int seen = 0; !isOver.get(); reads++) {
      int now = shop.publishedNights();
      assertThat(now).isBetween(seen, shop.nights());
      seen = now;
      Pause.of(Duration.ofMillis(400));
    }
    return reads;
  }

  @Test
  @Tag("slow")
  @Tag("faults")
  void killedCleanAndRelocateLeaveEveryKeptRelease() throws Exception {
    open(false);
    Random random = new Random(SEED);
    for (int round = 0; round < 8; round++) {
      shop.deliver();
      shop.finish();
      boolean moves = round % 2 == 0;
      if (moves) {
        Path there = Files.move(project.root(), temp.resolve("moved" + round));
        catalog.close();
        project = new CommandLineProject(there);
        shop = shop.at(project, project::run);
        catalog = DriverManager.getConnection(project.catalogUrl());
      }
      String[] command = moves ? new String[] {"relocate"} : new String[] {"clean", "--keep", "1"};
      Process victim = reach(Phase.WORKING, List.of(start(command)));
      victim.waitFor(random.nextInt(500), TimeUnit.MILLISECONDS);
      victim.destroyForcibly().waitFor();
      if (!moves) {
        assertThat(shop.publishedNights()).isEqualTo(shop.nights());
      }
      project.weir(command).exits(0);
      assertThat(shop.publishedNights()).isEqualTo(shop.nights());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("slow")
  @Tag("faults")
  void pausedRunThatLostItsLeaseCannotCommit(boolean isOnPostgres) throws Exception {
    open(isOnPostgres);
    shop.deliver();
    Process paused = reach(Phase.PUBLISHING, List.of(start("run")));
    try (Statement statement = catalog.createStatement()) {
      // Holding the lock makes the process stop outside a transaction.
      statement.execute(isOnPostgres ? "BEGIN; LOCK weir_lock" : "BEGIN IMMEDIATE");
      signal("STOP", paused);
      statement.execute("ROLLBACK");
    }
    assertOvertaken(
        paused, isOnPostgres ? "another took over|connection was lost" : "another took over");
  }

  @Test
  @Tag("slow")
  @Tag("faults")
  void runPausedInsideItsCommitIsOvertakenOnPostgres() throws Exception {
    open(true);
    shop.deliver();
    project.alterCatalog(
        "CREATE FUNCTION linger() RETURNS trigger AS $$BEGIN PERFORM pg_sleep(1); RETURN new; END$$"
            + " LANGUAGE plpgsql; CREATE TRIGGER slow BEFORE INSERT ON weir_releases FOR EACH ROW"
            + " WHEN (new.release = 2) EXECUTE FUNCTION linger()");
    Process paused = start("run");
    await(
        List.of(paused),
        () -> number("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'") > 0);
    signal("STOP", paused);
    assertThat(shop.publishedNights()).isEqualTo(1);
    assertOvertaken(paused, "the connection was lost");
  }

  private void assertOvertaken(Process paused, String message) throws Exception {
    shop.deliver();
    shop.finish();
    signal("CONT", paused);
    assertThat(resultOf(paused).exits(3).out()).containsPattern(message);
    assertThat(project.releases()).containsExactly("1", "2");
    assertThat(shop.publishedNights()).isEqualTo(3);
  }

  private static void signal(String name, Process process) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }
}
