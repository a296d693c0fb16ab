package dev.weir.jdbc.connection;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Plural;
import dev.weir.core.Watchdog;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls on one connection, none of which may wait for ever.
 *
 * <p>A call may take any time while rows arrive. A query can also be silent for long while the
 * server works on it. So after each {@code timeout} of silence we see whether the server still
 * takes a new connection, and if it does we wait on, up to {@code query_timeout}.
 */
public final class TimedCalls {
  /** How long the server is given to hear that a query is cancelled. */
  private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(1);

  /** Work on the connection. */
  public interface Call<T> {
    T run() throws SQLException, IOException;
  }

  /** Work on the connection that returns nothing. */
  public interface Action {
    void run() throws SQLException, IOException;
  }

  private final ConnectionSettings address;
  private final Connection connection;
  private final Action cancel;
  private final Watchdog watchdog;
  private volatile @Nullable Thread worker;
  private volatile @Nullable String givenUp;

  public TimedCalls(ConnectionSettings address, Connection connection, Action cancel) {
    this.address = address;
    this.connection = connection;
    this.cancel = cancel;
    this.watchdog =
        new Watchdog(Collections.min(List.of(address.timeout(), address.queryTimeout())));
  }

  public void progress() {
    watchdog.progress();
  }

  /**
   * Makes a call. Calls run one at a time, but a call may make others.
   *
   * @param doing completes "cannot ...", or is empty
   * @throws UncheckedIOException if the call cannot write what it reads
   */
  public <T> T make(String doing, Call<T> call) {
    try {
      return Thread.currentThread().equals(worker) ? attempt(doing, call) : watch(doing, call);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void run(String doing, Action action) {
    var unused =
        make(
            doing,
            () -> {
              action.run();
              return true;
            });
  }

  private synchronized <T> T watch(String doing, Call<T> call) throws IOException {
    if (givenUp != null) {
      throw ConnectionSettings.unanswered(doing, givenUp);
    }
    AtomicReference<String> reason = new AtomicReference<>("");
    try {
      return watchdog.call(
          () -> {
            worker = Thread.currentThread();
            try {
              return attempt(doing, call);
            } finally {
              worker = null;
            }
          },
          silence -> {
            reason.set(reasonToGiveUp(silence).orElse(""));
            return Objects.equals(reason.get(), "");
          });
    } catch (TimeoutException | InterruptedIOException e) {
      String why = e instanceof TimeoutException ? requireNonNull(reason.get()) : "interrupted";
      givenUp = why;
      abandon();
      throw ConnectionSettings.unanswered(doing, why);
    }
  }

  private <T> T attempt(String doing, Call<T> call) throws IOException {
    try {
      return call.run();
    } catch (SQLException e) {
      throw address.failure(doing, e);
    } finally {
      progress();
    }
  }

  private Optional<String> reasonToGiveUp(Duration silence) {
    if (silence.compareTo(address.queryTimeout()) >= 0) {
      return Optional.of(
          "the database sent nothing for "
              + Plural.of(address.queryTimeout())
              + ". See what the query is waiting for there. If it is only slow, raise"
              + " 'query_timeout' of the connection in weir.yml");
    }
    return address.answers()
        ? Optional.empty()
        : Optional.of(
            "the database stopped answering, and takes no new connection either. "
                + ConnectionSettings.IF_SILENT);
  }

  /** The query is cancelled first, or the server would go on with it and keep its locks. */
  private void abandon() {
    try {
      var unused = new Watchdog(CANCEL_TIMEOUT).call(() -> succeeds(cancel));
    } catch (IOException | TimeoutException unheard) {
      // Closing the connection is all that is left to do.
    }
    Watchdog.inBackground(
        () -> {
          succeeds(() -> connection.abort(Runnable::run));
          succeeds(connection::close);
        });
  }

  private static boolean succeeds(Action step) {
    try {
      step.run();
      return true;
    } catch (SQLException | IOException | RuntimeException unsupportedOrLost) {
      // The time-out is what the user needs to hear of.
      return false;
    }
  }
}
