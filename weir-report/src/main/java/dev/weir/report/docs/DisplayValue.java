package dev.weir.report.docs;

import dev.weir.core.result.Sample;
import org.jspecify.annotations.Nullable;

/**
 * Holds a value from the data as a page shows it.
 *
 * @param marker whether the text stands for the value, so that null and "null" look different
 */
record DisplayValue(String text, boolean marker) {
  static DisplayValue of(@Nullable Object value) {
    if (value == null) {
      return new DisplayValue("null", true);
    }
    if (value.equals("")) {
      return new DisplayValue("empty", true);
    }
    return value.equals(Sample.HIDDEN)
        ? new DisplayValue("hidden", true)
        : new DisplayValue(DisplayText.value(value), false);
  }
}
