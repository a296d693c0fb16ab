package dev.weir.core.engine;

import java.util.function.Supplier;

/** Prints each query with its time, if the variable {@code WEIR_DEBUG} is {@code sql}. */
public final class SqlLog {
  private static final boolean IS_ON = "sql".equals(System.getenv("WEIR_DEBUG"));

  private SqlLog() {}

  /** Logs a query that began at this {@link System#nanoTime}. The place may be empty. */
  public static void finished(long started, String place, Supplier<String> sql) {
    if (IS_ON) {
      long millis = (System.nanoTime() - started) / 1_000_000;
      System.err.println("-- " + millis + " ms" + place + "\n" + sql.get() + ";");
    }
  }
}
