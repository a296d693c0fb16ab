package dev.weir.core.result;

import dev.weir.core.Plural;

/**
 * Holds the counts of a check that judges single rows.
 *
 * @param total rows that passed the check's {@code where}
 * @param skipped those that it does not judge, such as nulls
 */
public record RowCounts(long total, long skipped, long failed) {
  public long judged() {
    return total - skipped;
  }

  public RowCounts plus(RowCounts other) {
    return new RowCounts(total + other.total, skipped + other.skipped, failed + other.failed);
  }

  /** Returns a finding such as "3 of 200 rows failed (1.5%)". */
  public String failures() {
    String share = Plural.percent(failed, judged());
    return Plural.number(failed) + " of " + Plural.of(judged(), "row") + " failed (" + share + ")";
  }
}
