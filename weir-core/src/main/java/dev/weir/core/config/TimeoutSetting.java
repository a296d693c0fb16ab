package dev.weir.core.config;

import java.time.Duration;

/** Reads a setting that says how long to wait for another system. */
public final class TimeoutSetting {
  private static final Duration SHORTEST = Duration.ofSeconds(1);

  /** Drivers count milliseconds in an int. */
  private static final Duration LONGEST = Duration.ofDays(7);

  private TimeoutSetting() {}

  public static Duration read(Node settings, String key, Duration usual, Environment environment) {
    Node given = settings.get(key).orElse(null);
    if (given == null) {
      return usual;
    }
    Duration limit =
        Node.scalar(given.location(), Node.Kind.TEXT, environment.resolve(given)).duration();
    if (limit.compareTo(SHORTEST) < 0 || limit.compareTo(LONGEST) > 0) {
      throw given.expected("a length of time from 1s to 7d");
    }
    return limit;
  }
}
