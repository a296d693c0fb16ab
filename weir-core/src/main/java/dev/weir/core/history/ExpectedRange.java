package dev.weir.core.history;

/**
 * Holds the values that history allows.
 *
 * @param basis completes "expected 90 to 110 ..."
 */
record ExpectedRange(double low, double high, String basis) {
  boolean contains(double value) {
    return value >= low && value <= high;
  }
}
