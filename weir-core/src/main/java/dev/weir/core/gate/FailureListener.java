package dev.weir.core.gate;

import dev.weir.core.check.Check;

/** Receives the rows that fail checks, while the SQL that finds them is still valid. */
public interface FailureListener {
  FailureListener NONE =
      new FailureListener() {
        @Override
        public boolean wants(Check check) {
          return false;
        }

        @Override
        public void onFailures(Check check, FailedRows failures) {}
      };

  boolean wants(Check check);

  /** It is called once for each time that the check is judged, even if no row fails. */
  void onFailures(Check check, FailedRows failures);
}
