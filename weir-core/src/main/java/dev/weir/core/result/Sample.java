package dev.weir.core.result;

import dev.weir.core.Names;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shows one record that failed a check.
 *
 * @param file null unless several files were checked together; a message's partition and offset
 * @param line its physical line, or its row in a file without lines; null if it is not from a file
 * @param values by column, in forms that JSON can hold
 * @param reason why it failed, where the records of one check fail for different reasons
 */
public record Sample(
    @Nullable String file,
    @Nullable Long line,
    Map<String, @Nullable Object> values,
    @Nullable String reason) {
  /** This text takes the place of a sensitive column's value. */
  public static final String HIDDEN = "(hidden)";

  private static final int LONGEST_TEXT = 1_000;

  /** Cuts a very long text short, and returns any other value as it is. */
  public static @Nullable Object shortened(@Nullable Object value) {
    return value instanceof String text ? Names.cut(text, LONGEST_TEXT) : value;
  }

  Sample with(Map<String, @Nullable Object> others) {
    return new Sample(file, line, others, reason);
  }

  Sample hiding(Set<String> keys) {
    boolean hidesReason = reason != null && keys.contains(CheckResult.REASON);
    return new Sample(file, line, hide(values, keys), hidesReason ? HIDDEN : reason);
  }

  static Map<String, @Nullable Object> hide(Map<String, @Nullable Object> row, Set<String> keys) {
    Map<String, @Nullable Object> shown = new LinkedHashMap<>(row);
    shown.replaceAll((name, value) -> keys.contains(name) ? HIDDEN : value);
    return shown;
  }

  static @Nullable Object unlessHidden(@Nullable Object value, boolean isHidden) {
    return value != null && isHidden ? HIDDEN : value;
  }
}
