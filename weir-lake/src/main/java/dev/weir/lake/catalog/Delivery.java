package dev.weir.lake.catalog;

import dev.weir.core.input.ErasedCopy;
import dev.weir.core.origin.Source;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.lake.store.RawCopy;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Describes one batch that a source delivered and that the lake has kept.
 *
 * @param batch see {@link dev.weir.core.origin.Source.Arrival#batch}
 * @param arrival orders deliveries by the run that first saw their path
 * @param raw the path of its raw copy within the lake
 * @param delivered its number of records, once it has been read
 * @param loaded null until it is published, like {@code quarantined} and {@code release}
 */
public record Delivery(
    long id,
    String table,
    String path,
    String batch,
    long arrival,
    String sha256,
    long bytes,
    String raw,
    String arrivedAt,
    DeliveryState state,
    String reason,
    String changedAt,
    @Nullable Long release,
    @Nullable Long delivered,
    @Nullable Long loaded,
    @Nullable Long quarantined) {
  /** Returns the delivery of a file that has been kept, but is not in the catalog yet. */
  public static Delivery unnumbered(String table, Source.Arrival file, RawCopy copy, Clock clock) {
    String now = Outcome.timestamp(clock);
    return new Delivery(
        0,
        table,
        file.path(),
        file.batch(),
        0,
        copy.sha256(),
        copy.bytes(),
        copy.path(),
        now,
        DeliveryState.PENDING,
        "",
        now,
        null,
        null,
        null,
        null);
  }

  public Outcome outcome(DeliveryState now, String why, @Nullable Verdict verdict, Clock clock) {
    return new Outcome(table, id, path, now, why, verdict, null, Outcome.timestamp(clock));
  }

  /** Returns its outcome as the catalog has it now. */
  public Outcome currentOutcome(@Nullable Verdict verdict) {
    return new Outcome(table, id, path, state, reason, verdict, release, changedAt);
  }

  /** Tells whether a manifest announced it and its bytes have not come. */
  public boolean isAbsent() {
    return raw.isEmpty();
  }

  /** Tells whether an {@link ErasedCopy} has taken the place of its file. */
  public boolean hasErasedCopy() {
    return raw.endsWith("." + ErasedCopy.EXTENSION) && !raw.contains(sha256);
  }

  /** Returns it as it is once it has another raw copy. */
  public Delivery withRaw(String other) {
    return new Delivery(
        id,
        table,
        path,
        batch,
        arrival,
        sha256,
        bytes,
        other,
        arrivedAt,
        state,
        reason,
        changedAt,
        release,
        delivered,
        loaded,
        quarantined);
  }

  /** Tells whether it stands for the files of a folder. Its raw copy then only lists them. */
  public boolean isFolder() {
    return path.endsWith("/");
  }

  /** Tells whether a rollback undid it, so that only a replay may load it again. */
  public boolean isUndone() {
    return release != null && state.isOpen();
  }

  /** Tells whether it is open and has never been published. */
  public boolean awaitsFirstLoad() {
    return release == null && state.isOpen();
  }

  /** Tells whether its records are in the table, on their own or as a part of an export. */
  public boolean isLoaded() {
    return state == DeliveryState.PUBLISHED || state == DeliveryState.JOINED;
  }

  /** Names the delivery in a message. */
  @Override
  public String toString() {
    return "delivery " + id + " (" + path + ")";
  }
}
