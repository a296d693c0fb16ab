package dev.weir.core.result;

import dev.weir.core.ExitCode;
import dev.weir.core.origin.Feed;
import dev.weir.core.origin.Topic;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What became of one delivery, of one build of a product, or of files that could not be taken.
 *
 * @param delivery its number; null for a product, and for files that could not be taken
 * @param path relative to the project; null for a product
 * @param reason why it is blocked or held, or what it replaced, as a sentence; may be empty
 * @param verdict null if it was not judged
 * @param release the release that published it
 * @param at when it reached this state, in ISO 8601 and UTC
 */
public record Outcome(
    String table,
    @Nullable Long delivery,
    @Nullable String path,
    DeliveryState state,
    String reason,
    @Nullable Verdict verdict,
    @Nullable Long release,
    String at) {
  /** Fewer repeated keys may be a slip, even in a small file. */
  private static final int MANY_REPEATS = 5;

  /** Of a product's build, or of a table's waiting records or rules. */
  public static Outcome ofTable(
      String table, DeliveryState state, String reason, @Nullable Verdict verdict) {
    return new Outcome(table, null, null, state, reason, verdict, null, now());
  }

  /** The present moment, as results write it. */
  public static String now(java.time.Clock clock) {
    return clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  public static String now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** This outcome, as part of a release. */
  public Outcome in(long publishedIn) {
    return new Outcome(table, delivery, path, state, reason, verdict, publishedIn, at);
  }

  /** This outcome, as one that was reached earlier. */
  public Outcome since(String time) {
    return new Outcome(table, delivery, path, state, reason, verdict, release, time);
  }

  /** Whether the products built from its table must wait. */
  public boolean holdsProducts() {
    return state == DeliveryState.BLOCKED || (state == DeliveryState.HELD && delivery == null);
  }

  public ExitCode exitCode() {
    return state == DeliveryState.BLOCKED && verdict != null ? verdict.exitCode() : ExitCode.PASSED;
  }

  private boolean repeatsMostKeys() {
    return verdict != null
        && !isOfTopic()
        && verdict.exitCode() == ExitCode.DATA_FAILED
        && verdict.checks().stream()
            .anyMatch(
                check ->
                    check.check().equals("unique")
                        && check.status().blocks()
                        && check.failedRows() >= MANY_REPEATS
                        && check.failedRows() * 2 > verdict.delivered());
  }

  /** What to do about a block, as a sentence; empty in any other state. */
  public String nextStep() {
    if (state != DeliveryState.BLOCKED) {
      return "";
    }
    String contract = "tables/" + table + ".yml";
    String skip = delivery == null ? "" : " To give up on this delivery: weir skip " + delivery;
    if (failed(Verdict.DAMAGED)) {
      return "Restore what is damaged and run again, or rebuild the table: weir replay " + table;
    }
    if (failed(Verdict.UNDONE)) {
      return "To load it again: weir replay " + table + "." + skip;
    }
    if (failed(Verdict.MAX_WAIT) && path == null) {
      return "Deliver what it waits for or raise max_wait in " + contract + ", then run again.";
    }
    if (failed(Verdict.MAX_WAIT)) {
      return "Complete the delivery or raise max_wait in " + contract + ", then run again." + skip;
    }
    if (failed(Verdict.MANIFEST)) {
      return "Deliver the right file or a corrected manifest, then run again." + skip;
    }
    if (failed(Verdict.ORDER)) {
      return "Settle its place as the finding says, then run again." + skip;
    }
    if (delivery != null && repeatsMostKeys()) {
      return "If its rows update published ones, set load: merge in "
          + contract
          + ", or load: replace if each file is the whole table. Otherwise correct the file. Then"
          + " run again."
          + skip;
    }
    return switch (exitCode()) {
      case INVALID ->
          failed(Verdict.COLUMNS_CHANGED)
              ? "Undo the change to " + contract + ", or rebuild the table: weir replay " + table
              : "Correct " + contract + ", then run again.";
      case COULD_NOT_RUN -> "Remove the cause, then run again.";
      case DATA_FAILED, PASSED ->
          delivery == null
              ? "Correct the data it is built from or change " + contract + ", then run again."
              : isOfTopic()
                  ? (failed(Verdict.READABLE)
                          ? "If " + contract + " is the cause, change it and run again."
                          : "Messages cannot be corrected, so change "
                              + contract
                              + " (on_fail: quarantine sets the failing ones aside), then run"
                              + " again.")
                      + skip
                  : (String.valueOf(path).endsWith("." + Feed.SNAPSHOT)
                          ? "Correct the rows in the database"
                          : "Put a corrected file at " + path)
                      + " or change "
                      + contract
                      + ", then run again."
                      + skip;
    };
  }

  public boolean isOfTopic() {
    return String.valueOf(path).endsWith("." + Topic.EXTENSION);
  }

  public boolean failed(String builtIn) {
    return verdict != null && verdict.failed(builtIn);
  }
}
