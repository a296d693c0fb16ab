package dev.weir.core.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes what {@code weir readmit} did.
 *
 * @param delivery the number under which it is kept; null if it changed nothing
 * @param readmitted the records that left quarantine
 * @param superseded those of them that lost to a newer version or snapshot
 * @param staying the records that were judged and stay in quarantine
 * @param changes the cells that it corrected, with sensitive values hidden
 * @param failures the first of the records that stay
 * @param run its release, and what became of the table and its products
 */
public record ReadmitResult(
    String table,
    @Nullable Long delivery,
    long readmitted,
    long superseded,
    long staying,
    List<Change> changes,
    List<Failure> failures,
    RunResult run) {
  /** One corrected cell. A null value is an empty cell. */
  public record Change(
      RecordPlace record, String column, @Nullable String from, @Nullable String to) {}

  /** A record that stays in quarantine, with the reasons. They quote no values. */
  public record Failure(RecordPlace record, List<String> reasons) {}
}
