package dev.weir.report.docs;

import dev.weir.core.result.Sample;
import org.jspecify.annotations.Nullable;

/**
 * A value from the data, ready to show.
 *
 * @param marker whether the text stands for the value, so that null and "null" look different
 */
record Value(String text, boolean marker) {
  static Value of(@Nullable Object value) {
    if (value == null) {
      return new Value("null", true);
    }
    if (value.equals("")) {
      return new Value("empty", true);
    }
    return value.equals(Sample.HIDDEN)
        ? new Value("hidden", true)
        : new Value(Display.value(value), false);
  }
}
