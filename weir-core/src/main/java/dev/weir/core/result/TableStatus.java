package dev.weir.core.result;

import dev.weir.core.Json;
import dev.weir.core.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Describes where one table stands.
 *
 * @param reason why it is in this condition, as a sentence; empty if it is simply published
 * @param advice what to do, if anything
 * @param inputs the tables that a product was built from
 * @param rows published rows
 * @param quarantined records now in quarantine
 * @param waiting those of them that wait for their parents
 * @param watermark how far its data reaches, as a time in ISO 8601 and UTC or as a number
 * @param release the last release that changed it
 * @param due when its next delivery is due, if its contract says so
 * @param outcomes all that are open and the most recent others, the newest first
 */
public record TableStatus(
    String table,
    @Nullable String description,
    @Nullable String owner,
    boolean product,
    List<String> inputs,
    Condition condition,
    String reason,
    Advice advice,
    long rows,
    long quarantined,
    long waiting,
    @Nullable String watermark,
    @Nullable Long release,
    @Nullable Deadline due,
    List<Outcome> outcomes)
    implements Json.Derived {
  /** Returns the oldest blocked outcome, if the table is blocked. */
  public Optional<Outcome> block() {
    return outcomes.stream()
        .filter(
            outcome -> condition == Condition.BLOCKED && outcome.state() == DeliveryState.BLOCKED)
        .reduce((newer, older) -> older);
  }

  /** Tells whether a delivery is overdue, which a blocked table's may be too. */
  public boolean isLate() {
    return due != null && due.late();
  }

  @Override
  public Map<String, Object> derivedFields() {
    return Map.of("next_step", advice.toString());
  }

  /** The conditions go from the best to the worst. */
  public enum Condition {
    PUBLISHED,
    /** The lake has the table, but its contract is gone. */
    NO_CONTRACT,
    /** Nothing has been delivered, or deliveries wait for a run or for another table. */
    WAITING,
    /** The table is a product that is older than its inputs or its definition. */
    STALE,
    /** A delivery was due, and has not come. */
    LATE,
    BLOCKED;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }
}
