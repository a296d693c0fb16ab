package dev.weir.core;

import java.util.function.DoubleSupplier;

/** Receives reports of what long-running work is doing. */
public interface Progress {
  Progress NONE =
      new Progress() {
        @Override
        public void step(String label) {}

        @Override
        public void track(DoubleSupplier fraction) {}
      };

  /** Starts a step, such as "Reading orders.csv". */
  void step(String label);

  /** Offers the share done, from 0 to 1 or negative if unknown. Another thread polls it. */
  void track(DoubleSupplier fraction);
}
