package dev.weir.lake.catalog.log;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One file of the log, as its name describes it.
 *
 * @param first its first entry, or 0 for a checkpoint, which has all rows as of its last entry
 * @param hash the start of the SHA-256 of its bytes
 */
public record LogFile(long first, LogPosition last, String hash, long bytes) {
  static final int HASH_DIGITS = 16;

  private static final Pattern NAME =
      Pattern.compile("([0-9]{12})-([0-9]{12})-([0-9a-f]{16})-([0-9a-f]{16})\\.jsonl\\.gz");

  static Optional<LogFile> named(String name, long bytes) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    LogPosition last = new LogPosition(Long.parseLong(parts.group(2)), parts.group(3));
    return Optional.of(new LogFile(Long.parseLong(parts.group(1)), last, parts.group(4), bytes));
  }

  boolean isCheckpoint() {
    return first == 0;
  }

  /** Returns its path within the lake. */
  public String path() {
    return String.join(
            "-", LogFolder.NAME + "/" + padded(first), padded(last.entry()), last.id(), hash)
        + ".jsonl.gz";
  }

  private static String padded(long entry) {
    return Long.toString(1_000_000_000_000L + entry).substring(1);
  }
}
