package dev.weir.core.typing;

import dev.weir.core.config.Node;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Holds the changes that a contract allows while a value is converted to its column's type.
 *
 * @param zone the zone of times that are delivered without an offset
 * @param rounds whether a value with more digits than its type holds is rounded, and not invalid
 */
public record ValueAdjustment(@Nullable ZoneId zone, boolean rounds) {
  public static final ValueAdjustment NONE = new ValueAdjustment(null, false);

  /** Under this, all that is spelled right has a value, so that two readings can be compared. */
  static final ValueAdjustment LENIENT = new ValueAdjustment(ZoneOffset.UTC, true);

  /** Reads the keys {@code zone} and {@code round} of a column. */
  public static ValueAdjustment read(Node column) {
    return new ValueAdjustment(
        column.get("zone").map(zone -> ZoneId.of(zone.text())).orElse(null),
        column.bool("round", false));
  }
}
