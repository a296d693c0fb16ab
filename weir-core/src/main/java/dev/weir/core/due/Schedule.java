package dev.weir.core.due;

import dev.weir.core.config.Node;
import dev.weir.core.typing.ValueAdjustment;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/** Says when a table's next delivery is due. It is read from the contract's {@code due}. */
public sealed interface Schedule permits IntervalSchedule, CronSchedule {
  List<String> KEYS = List.of("every", "cron", "zone");

  /**
   * The times of one delivery that brought new data.
   *
   * @param came when it reached its source, as far as that is known
   * @param taken when a run took it
   */
  record Receipt(Instant came, Instant taken) {}

  static Schedule read(Node due) {
    if (due.kind() != Node.Kind.MAP) {
      throw due.expected("{every: 1d} or {cron: '0 7 * * 1-5', zone: Europe/Berlin}");
    }
    due.allowing(KEYS);
    if (due.get("every").isPresent() == due.get("cron").isPresent()) {
      throw due.error("'due' needs exactly one of 'every' and 'cron', such as {every: 1d}.");
    }
    if (due.get("cron").isPresent()) {
      ZoneId zone = due.get("zone").map(ValueAdjustment::zone).orElse(ZoneId.of("UTC"));
      return new CronSchedule(CronTimes.read(due.require("cron"), zone));
    }
    if (due.get("zone").isPresent()) {
      throw due.require("zone")
          .error("'zone' has no effect on 'every'. Remove it, or give a time of day with 'cron'.");
    }
    Duration every = due.require("every").duration();
    if (every.toSeconds() < 1 || every.compareTo(IntervalSchedule.LONGEST) > 0) {
      throw due.require("every").expected("a length of time from 1s to 3660d");
    }
    return new IntervalSchedule(every);
  }

  /** Returns the first deadline of a table that has had no delivery since it was first expected. */
  Instant firstDue(Instant since);

  /** Returns the first deadline that these deliveries, the oldest first, have not met. */
  Instant nextDue(List<Receipt> receipts);

  /** Returns the shortest time between two deadlines near a moment. */
  Duration spacing(Instant near);

  /** Returns the zone in which people think of its deadlines. */
  ZoneId zone();

  /** Completes the sentence "A delivery is due". */
  String describe();
}
