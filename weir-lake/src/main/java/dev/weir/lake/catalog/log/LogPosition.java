package dev.weir.lake.catalog.log;

import java.util.HexFormat;
import java.util.UUID;

/**
 * Names an entry of the log. Two copies of a catalog that go different ways give their entries the
 * same numbers, but other ids.
 */
public record LogPosition(long entry, String id) {
  /** A catalog is here until it has its first entry. */
  public static final LogPosition START = new LogPosition(0, "");

  public LogPosition next() {
    return new LogPosition(
        entry + 1, HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits()));
  }
}
