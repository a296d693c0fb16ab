package dev.weir.core;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/**
 * Gives up on calls to another system that have stopped making progress. Drivers differ in which of
 * their calls can time out or be interrupted, so a call runs on a thread that can be left behind.
 */
public final class Watchdog {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "weir-outside-call");
            thread.setDaemon(true);
            return thread;
          });

  private final Duration patience;
  private volatile long lastProgress;

  /** Does work that may wait for another system. */
  public interface Call<T> {
    T run() throws IOException;
  }

  public Watchdog(Duration patience) {
    this.patience = patience;
  }

  /** Notes that the call is alive. Call it for each row or block of bytes. */
  public void progress() {
    lastProgress = System.nanoTime();
  }

  public <T> T call(Call<T> call) throws IOException, TimeoutException {
    return call(call, silence -> false);
  }

  /**
   * Makes a call that may be silent for longer than the patience.
   *
   * @param keepsWaiting is asked each time that the patience runs out, with the time since the last
   *     progress
   * @throws TimeoutException if it says no. The call is then still running, and its owner should
   *     close whatever it waits for.
   */
  public <T> T call(Call<T> call, Predicate<Duration> keepsWaiting)
      throws IOException, TimeoutException {
    progress();
    Future<T> result = THREADS.submit(call::run);
    long since = lastProgress;
    Duration silence = patience;
    while (true) {
      try {
        return result.get(since + silence.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (TimeoutException late) {
        boolean waits = lastProgress != since || keepsWaiting.test(silence);
        if (lastProgress != since) {
          since = lastProgress;
          silence = patience;
        } else if (waits || result.isDone()) {
          silence = silence.plus(patience);
        } else {
          throw late;
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted");
      } catch (ExecutionException e) {
        if (e.getCause() instanceof IOException cause) {
          throw cause;
        }
        if (e.getCause() instanceof Error cause) {
          throw cause;
        }
        throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
      }
    }
  }

  /** Runs the clean-up after a time-out on another thread, since it may hang as the call did. */
  public static void inBackground(Runnable work) {
    THREADS.execute(work);
  }
}
