package dev.weir.pipeline.fingerprint;

import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.engine.Engine;

/** Says which rows a check covers when it is run again on a published table. */
public enum CheckExtent {
  /** It judges the table as a whole and as of now: a query, a reconciliation, or freshness. */
  TABLE,
  /** Every published row must meet it. */
  ROWS,
  /** It judges a delivery as of its arrival, and so speaks of the latest one. */
  LATEST_DELIVERY,
  /** It needs a delivery's order or history, which the table does not have. */
  NONE;

  public static CheckExtent of(Check check, Engine engine) {
    CheckType type = check.type();
    if (type.needsHistory() || type.comparesNewRows()) {
      return NONE;
    }
    boolean isMeasure = type.judges() == CheckType.Judges.MEASURE;
    if (check.judgesWholeTable(engine) || (isMeasure && type.expiry().isPresent())) {
      return TABLE;
    }
    // "Placed in the last week" was true of each row when it came, but will never be true of all
    // rows at once.
    return isMeasure || check.readsBatch(engine) || check.clockUse(engine) != ClockUse.NONE
        ? LATEST_DELIVERY
        : ROWS;
  }
}
