package dev.weir.core.journal;

import dev.weir.core.profile.Profile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes what a table and its quarantine held in one release.
 *
 * @param allColumns false if the profile is of the first columns alone
 * @param reasons why records are in quarantine, the most frequent first
 * @param quarantineRead how many records of the quarantine those were counted in
 * @param entities null unless it is built {@code from: entities}
 */
public record TableStatistics(
    long release,
    Profile profile,
    boolean allColumns,
    List<Reason> reasons,
    long quarantined,
    long quarantineRead,
    @Nullable Entities entities) {
  /** Says how much reading a report may spend. */
  public enum Effort {
    /** Reads a few tables, and a sample of each. */
    QUICK,
    WHOLE
  }

  /** A record counts once for each of its errors. */
  public record Reason(@Nullable String column, String reason, long records) {}

  /**
   * Describes how a table's records fall into entities.
   *
   * @param sizes the smallest first
   * @param doubts the most doubtful of the {@code doubtCount} pairs; none if ids are sensitive
   */
  public record Entities(List<Size> sizes, long doubtCount, List<Doubt> doubts) {}

  /** Counts the entities that have a given number of records. */
  public record Size(long records, long entities) {}

  /** Names two records, as SOURCE:ID, that may or may not be one entity. */
  public record Doubt(String a, String b, double probability, boolean sameEntity) {}

  public boolean isWhole() {
    return allColumns && !profile.isPartial() && quarantineRead == quarantined;
  }
}
