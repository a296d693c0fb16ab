package dev.weir.core.result;

import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Says when a table's next delivery is due, or was. Times are in ISO 8601 and UTC.
 *
 * @param at the first deadline that no delivery has met
 * @param zone the zone in which people think of it
 * @param late whether that has passed
 * @param inInbox whether it counts a file that no run has taken yet
 * @param last the last delivery that brought new data, or null if none has
 */
public record Deadline(
    String at, String zone, boolean late, boolean inInbox, @Nullable LastDelivery last) {
  /** A delivery, with the time at which a run took it. */
  public record LastDelivery(long delivery, String path, String at) {}

  /** Says what is missing. */
  public String sentence() {
    String local =
        zone.equals("UTC")
            ? ""
            : " (%s in %s)"
                .formatted(LocalTime.ofInstant(Instant.parse(at), ZoneId.of(zone)), zone);
    return "A delivery was due at %s%s. ".formatted(at, local)
        + (last == null
            ? "None has come yet."
            : "The last was %s, taken at %s.".formatted(last.path(), last.at()));
  }
}
