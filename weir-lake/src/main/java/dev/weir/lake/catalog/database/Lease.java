package dev.weir.lake.catalog.database;

import dev.weir.core.Pause;
import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Locks the lake for one writer. The lease lapses by the database's clock unless it is renewed, so
 * a killed run holds nobody up for long. Every write proves that it is still held, so a run that
 * was only paused cannot commit.
 */
public final class Lease implements AutoCloseable {
  static final Duration TERM = Duration.ofSeconds(5);
  private static final Duration RENEWAL = Duration.ofSeconds(1);
  private static final Duration POLL = Duration.ofMillis(100);

  private final CatalogDatabase database;
  private final String holder = UUID.randomUUID().toString();
  private final String extension;
  private final ScheduledExecutorService heartbeat =
      Executors.newSingleThreadScheduledExecutor(Lease::daemon);
  private long turn;
  private boolean followsCrash;

  /** A private copy of a catalog has no log. */
  private @Nullable CatalogLog log;

  private record Holding(String holder, long turn, boolean hasLapsed, boolean hasDied) {}

  private Lease(CatalogDatabase database) {
    this.database = database;
    this.extension =
        "UPDATE weir_lock SET expires_at = " + database.backend().now() + " + " + TERM.toMillis();
  }

  /** Waits until the lake is free, and takes it. */
  public static Lease acquire(CatalogDatabase database, Progress progress) {
    database.endSnapshot();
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

  /** Takes a private copy of a catalog, whoever holds the real one. Nobody else can want it. */
  public static Lease ofCopy(CatalogDatabase database) {
    Lease lease = new Lease(database);
    database.update("UPDATE weir_lock SET holder = ?", lease.holder);
    return lease;
  }

  private boolean take() {
    String lapsed = "expires_at < " + database.backend().now();
    String sql = "SELECT holder, turn, " + lapsed + ", machine, process FROM weir_lock";
    Holding last = database.only(sql, Lease::holding);
    followsCrash = !last.holder().isEmpty();
    turn = last.turn() + 1;
    String take =
        ", holder = ?, turn = ?, machine = ?, process = ? WHERE holder = ? AND turn = ?"
            + (last.hasDied() ? "" : " AND " + lapsed);
    long process = ProcessHandle.current().pid();
    Object[] values = {holder, turn, LocalProcesses.HERE, process, last.holder(), last.turn()};
    return (last.hasLapsed() || last.hasDied()) && database.update(extension + take, values) == 1;
  }

  private static Holding holding(ResultSet row) throws SQLException {
    boolean hasDied = LocalProcesses.hasDied(row.getString(4), row.getLong(5));
    return new Holding(row.getString(1), row.getLong(2), row.getBoolean(3), hasDied);
  }

  static void requireRow(CatalogDatabase database) {
    var unused = database.only("SELECT turn FROM weir_lock", row -> row.getLong(1));
  }

  /** Tells whether the last holder is known to have run on this machine. */
  static boolean wasLastHeldHere(CatalogDatabase database) {
    return LocalProcesses.isHere(database.text("SELECT machine FROM weir_lock").orElseThrow());
  }

  /** Returns a number that is greater than that of any earlier holder. */
  public long turn() {
    return turn;
  }

  /** Tells whether the previous holder died or stalled instead of letting go. */
  public boolean followsCrash() {
    return followsCrash;
  }

  /** From now on, every change of the catalog goes to the log too. */
  void logTo(CatalogLog opened) {
    database.setRecording(true);
    opened.catchUp();
    log = opened;
  }

  /**
   * Runs work in one transaction, unless another run has taken the lake. It returns once the
   * catalog log has the change, so the caller may then report it and delete files.
   */
  public void write(Runnable work) {
    if (log == null) {
      writeDeferred(work);
    } else {
      log.write(work);
    }
  }

  /** Folds the catalog log into one file. */
  public void compactLog() {
    if (log != null) {
      log.compact();
    }
  }

  /** Starts the catalog log again from the catalog as it is, which drops the earlier values. */
  public void restartLog() {
    if (log != null) {
      log.checkpointCatalog();
    }
  }

  /**
   * Leaves no value that the catalog once had: neither in the log, nor in the free pages and the
   * write-ahead log of SQLite, nor in the dead rows of PostgreSQL. It waits for readers to end.
   */
  public void purge() {
    if (log != null) {
      log.purge();
    }
  }

  /**
   * Does as {@link #write}, but leaves the change for the log's next file. It suits work that the
   * next run would do again, if the catalog were lost before then.
   */
  public void writeDeferred(Runnable work) {
    database.transaction(
        () -> {
          requireHeld();
          work.run();
          // Check again, because the heartbeat may have been unable to write meanwhile.
          requireHeld();
        });
  }

  /** Proves that nobody else has had the lake since it was taken. */
  void requireHeld() {
    if (database.update(renewal(), holder) != 1) {
      throw lost();
    }
  }

  /**
   * Returns the true cause of a failure. A run that takes over removes this one's working files,
   * which makes this one fail in other ways first.
   */
  public WeirException explain(WeirException failure) {
    try {
      return database.number("SELECT count(*) FROM weir_lock WHERE holder = ?", holder) == 0
          ? lost()
          : failure;
    } catch (WeirException unreachable) {
      return failure;
    }
  }

  private static WeirException lost() {
    return WeirException.couldNotRun(
        "This run stalled for over %s seconds, and another took over the lake, so it can commit"
            + " nothing more. Run again.",
        TERM.toSeconds());
  }

  private String renewal() {
    return extension + " WHERE holder = ?";
  }

  private void beat() {
    try {
      database.backend().heartbeat(database.connection(), renewal(), holder);
    } catch (SQLException missedBeat) {
      // The next may succeed. If the lease is lost meanwhile, the next write says so.
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "weir-lease");
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public void close() {
    try {
      if (log != null) {
        log.finish();
      }
    } catch (WeirException leftToTheNextHolder) {
      // The log lacks only deferred changes, so the exit code must not say that the work failed.
    } finally {
      log = null;
      database.setRecording(false);
      heartbeat.shutdown();
    }
    try {
      database.update("UPDATE weir_lock SET holder = '', expires_at = 0 WHERE holder = ?", holder);
    } catch (WeirException afterTheWork) {
      // It lapses by itself, and what was committed stands.
    }
  }
}
