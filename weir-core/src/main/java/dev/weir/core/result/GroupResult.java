package dev.weir.core.result;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a check for one value of its {@code by} columns.
 *
 * @param key by column
 */
public record GroupResult(
    Map<String, @Nullable Object> key,
    boolean passed,
    @Nullable RowCounts rows,
    @Nullable Object observed) {
  GroupResult hiding(Set<String> keys) {
    Object shown = Sample.unlessHidden(observed, keys.contains(CheckResult.OBSERVED));
    return new GroupResult(Sample.hide(key, keys), passed, rows, shown);
  }
}
