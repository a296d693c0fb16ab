package dev.weir.core.change;

import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says what a run or a replay would do to one table.
 *
 * @param reasons why it is affected, as sentences
 * @param sideTables those of its quarantine, violations and entities that would differ
 * @param checks those whose status would differ from that in the last verdict
 * @param outcomes of its deliveries or its build, with sensitive values hidden
 */
public record TableChange(
    String table,
    Effect effect,
    List<String> reasons,
    Count rows,
    Count quarantined,
    RowChanges difference,
    List<SideChange> sideTables,
    List<CheckChange> checks,
    List<Outcome> outcomes) {

  /** The first of these that applies counts. A blocked table may still take earlier deliveries. */
  public enum Effect {
    BLOCKED,
    HELD,
    WAITING,
    NEW,
    CHANGED,
    /** It would be published again, with equal columns and rows. */
    EQUAL,
    /** It would not be published again. */
    UNCHANGED,
    NO_CONTRACT
  }

  /** A number now, and as it would be. */
  public record Count(long before, long after) {}

  /** Counts the rows that differ in a table which belongs to it. All are 0 if only columns do. */
  public record SideChange(String table, long added, long removed, long changed) {}

  /** A status is null where the check is not in the contract. */
  public record CheckChange(String check, @Nullable Status before, @Nullable Status after) {}
}
