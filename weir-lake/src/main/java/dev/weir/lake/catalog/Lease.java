package dev.weir.lake.catalog;

import dev.weir.core.Pause;
import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The lake's lock. It lapses unless it is renewed, so a killed run holds nobody up for long, and
 * every write proves that it is still held, so a run that was only paused cannot commit.
 */
public final class Lease implements AutoCloseable {
  static final Duration TERM = Duration.ofSeconds(5);

  private static final Duration RENEWAL = Duration.ofSeconds(1);
  private static final Duration POLL = Duration.ofMillis(100);

  private final Database database;
  private final String holder = UUID.randomUUID().toString();
  private final ScheduledExecutorService heartbeat =
      Executors.newSingleThreadScheduledExecutor(Lease::daemon);

  private boolean held;
  private boolean followsCrash;

  private Lease(Database database) {
    this.database = database;
  }

  /** Waits until the lake is free, and takes it. */
  public static Lease acquire(Database database, Progress progress) {
    Lease lease = new Lease(database);
    while (!lease.take()) {
      progress.step("Waiting for another run to finish");
      Pause.of(POLL);
    }
    var unused =
        lease.heartbeat.scheduleWithFixedDelay(
            lease::beat, RENEWAL.toMillis(), RENEWAL.toMillis(), TimeUnit.MILLISECONDS);
    return lease;
  }

  private boolean take() {
    database.transaction(
        () -> {
          followsCrash = database.number("SELECT count(*) FROM weir_lock WHERE holder <> ''") > 0;
          held =
              database.update(
                      "UPDATE weir_lock SET holder = ?, expires_at = ? WHERE expires_at < ?",
                      holder,
                      expiry(),
                      System.currentTimeMillis())
                  == 1;
        });
    return held;
  }

  /** Whether the holder before this one died or stalled instead of letting go. */
  public boolean followsCrash() {
    return followsCrash;
  }

  /** Runs work in one transaction, unless another run has taken the lake. */
  public void write(Runnable work) {
    database.transaction(
        () -> {
          requireHeld();
          work.run();
          // Again, because the heartbeat could not write meanwhile.
          requireHeld();
        });
  }

  private void requireHeld() {
    if (!renew(database)) {
      throw WeirException.couldNotRun(
          "This run stalled for over "
              + TERM.toSeconds()
              + " seconds, and another took over the lake. It published nothing; run again.");
    }
  }

  private void beat() {
    try (Database own = database.unsynced()) {
      renew(own);
    } catch (WeirException missedBeat) {
      // The next may succeed. If the lease is lost meanwhile, the next write says so.
    }
  }

  private boolean renew(Database through) {
    return through.update("UPDATE weir_lock SET expires_at = ? WHERE holder = ?", expiry(), holder)
        == 1;
  }

  private static long expiry() {
    return System.currentTimeMillis() + TERM.toMillis();
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "weir-lease");
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public void close() {
    heartbeat.shutdown();
    database.update("UPDATE weir_lock SET holder = '', expires_at = 0 WHERE holder = ?", holder);
  }
}
