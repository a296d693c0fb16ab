package dev.weir.core.result;

import dev.weir.core.Plural;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds the outcome of a check for one value of its {@code by} columns.
 *
 * @param key the group's value in each of those columns
 */
public record GroupResult(
    Map<String, @Nullable Object> key,
    boolean passed,
    @Nullable RowCounts rows,
    @Nullable Object observed) {
  /** Returns a finding such as "2 of 7 groups failed". */
  public static String summary(long failed, long groups) {
    String all = Plural.of(groups, "group");
    return failed == 0 ? all + " passed" : Plural.number(failed) + " of " + all + " failed";
  }

  GroupResult hiding(Set<String> keys) {
    Object shown = Sample.unlessHidden(observed, keys.contains(CheckResult.OBSERVED));
    return new GroupResult(Sample.hide(key, keys), passed, rows, shown);
  }
}
