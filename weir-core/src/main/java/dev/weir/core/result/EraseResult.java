package dev.weir.core.result;

import dev.weir.core.Plural;
import java.util.ArrayList;
import java.util.List;

/**
 * Describes what {@code weir erase} removed, or would remove in a dry run.
 *
 * @param tables those that lose something; none if nothing matches
 * @param notes sentences on what could not be reached in this lake
 * @param leftovers the number of files that no release needed and that were deleted
 */
public record EraseResult(
    String table, boolean dryRun, List<Table> tables, List<String> notes, long leftovers) {
  /**
   * What leaves one table.
   *
   * @param rows those of the latest release, which for a product are those that go or change
   * @param quarantined the records that the latest release has set aside, waiting ones included
   * @param records those in raw copies, in any delivery
   * @param releases the number of kept releases in which its rows change
   * @param keys in a dry run, the first keys that go, unless they are hidden
   */
  public record Table(
      String table,
      boolean isProduct,
      long rows,
      long quarantined,
      long records,
      List<Long> deliveries,
      long releases,
      List<String> keys) {
    /** Words the counts, and quotes no data. */
    public String sentence() {
      List<String> parts = new ArrayList<>();
      parts.add(
          Plural.of(rows, "row")
              + (isProduct ? " removed or changed" : "")
              + " in the latest release");
      if (quarantined > 0) {
        parts.add(Plural.of(quarantined, "record") + " in quarantine");
      }
      if (records > 0) {
        parts.add(
            Plural.of(records, "record")
                + " in the raw "
                + (deliveries.size() == 1 ? "copy" : "copies")
                + " of "
                + Plural.of(deliveries.size(), "delivery"));
      }
      return String.join(", ", parts)
          + "."
          + (releases == 0
              ? ""
              : " Its rows change in " + Plural.of(releases, "kept release") + ".");
    }
  }

  public EraseResult withLeftovers(long files) {
    return new EraseResult(table, dryRun, tables, notes, files);
  }
}
