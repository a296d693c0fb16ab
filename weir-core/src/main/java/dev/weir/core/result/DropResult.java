package dev.weir.core.result;

import dev.weir.core.Plural;
import java.util.List;

/** Describes what {@code weir drop} removed, and in which release. */
public record DropResult(long release, List<Table> tables) {
  /**
   * What left the lake with one table.
   *
   * @param unpublished the number of its deliveries that were still open
   */
  public record Table(String table, long rows, long quarantined, long unpublished) {
    public String sentence() {
      return "It had "
          + Plural.of(rows, "row")
          + (quarantined == 0
              ? ""
              : (unpublished == 0 ? " and " : ", ") + Plural.of(quarantined, "quarantined record"))
          + (unpublished == 0 ? "" : " and " + Plural.of(unpublished, "unpublished delivery"))
          + ".";
    }
  }
}
