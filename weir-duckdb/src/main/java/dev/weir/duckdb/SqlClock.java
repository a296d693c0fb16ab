package dev.weir.duckdb;

import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sets the time that users' SQL sees. A macro hides the built-in function of its name, and DuckDB
 * turns keywords such as {@code current_date} into calls of these functions, so no SQL is
 * rewritten.
 */
final class SqlClock {
  /** Each function that reads the clock, with what it gives at the moment {@code $}. */
  private static final Map<String, String> FUNCTIONS =
      Map.of(
          "now", "() AS $",
          "get_current_timestamp", "() AS $",
          "transaction_timestamp", "() AS $",
          "current_localtimestamp", "() AS $::TIMESTAMP",
          "get_current_time", "() AS $::TIMETZ",
          "current_localtime", "() AS $::TIMESTAMP::TIME",
          "current_date", "() AS $::DATE",
          "today", "() AS $::DATE",
          "age", "(a) AS system.main.age($::DATE, a), (a, b) AS system.main.age(a, b)");

  private final Consumer<String> execute;
  private @Nullable Instant time;

  SqlClock(Consumer<String> execute) {
    this.execute = execute;
  }

  void set(Instant now) {
    if (!now.equals(time)) {
      String moment = "'" + now + "'::TIMESTAMPTZ";
      execute.accept(
          FUNCTIONS.entrySet().stream()
              .map(
                  function ->
                      "CREATE OR REPLACE MACRO \""
                          + function.getKey()
                          + '"'
                          + function.getValue().replace("$", moment))
              .collect(Collectors.joining("; ")));
      time = now;
    }
  }
}
