package dev.weir.core.result;

import dev.weir.core.ExitCode;
import java.time.Clock;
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

  /** Of a product's build, or of a table's waiting records or rules. */
  public static Outcome ofTable(
      String table, DeliveryState state, String reason, @Nullable Verdict verdict, Clock clock) {
    return new Outcome(table, null, null, state, reason, verdict, null, timestamp(clock));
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

  public boolean failed(String builtIn) {
    return verdict != null && verdict.failed(builtIn);
  }

  /** Returns the present moment as results write it. */
  public static String timestamp(Clock clock) {
    return clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** Returns the outcome of a table that a verdict blocks. */
  public static Outcome blocked(String table, Verdict verdict, Clock clock) {
    return ofTable(table, DeliveryState.BLOCKED, verdict.reason(), verdict, clock);
  }
}
