package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.result.Outcome;
import dev.weir.lake.catalog.LoadRecord;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;

/**
 * Tells the time as an earlier release was told it. A release reads the clock again for each
 * delivery, and vaults and waiting rows hold those times.
 */
public final class RecordedClock extends Clock {
  private volatile Instant moment = Instant.EPOCH;
  private volatile Map<Long, LoadRecord> loads = Map.of();

  /** Sets it to a release's moment, and to what that release recorded of each delivery. */
  public void set(Instant releaseMoment, Map<Long, LoadRecord> releaseLoads) {
    moment = releaseMoment;
    loads = releaseLoads;
  }

  static Clock forLoading(Clock clock, long delivery) {
    return recorded(clock, delivery)
        .map(load -> Clock.fixed(load.loadedAt(), ZoneOffset.UTC))
        .orElse(clock);
  }

  /** Returns when a delivery's records begin to wait. */
  static String waitStart(Clock clock, long delivery) {
    return recorded(clock, delivery)
        .map(LoadRecord::since)
        .orElseGet(() -> Outcome.timestamp(clock));
  }

  private static Optional<LoadRecord> recorded(Clock clock, long delivery) {
    return clock instanceof RecordedClock past
        ? Optional.ofNullable(past.loads.get(delivery))
        : Optional.empty();
  }

  @Override
  public Instant instant() {
    return moment;
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    return Clock.fixed(moment, zone);
  }
}
