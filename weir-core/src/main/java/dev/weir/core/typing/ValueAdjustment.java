package dev.weir.core.typing;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Type;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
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

  /**
   * Reads the keys {@code zone} and {@code round} of a column, and refuses them where they do
   * nothing.
   */
  public static ValueAdjustment read(
      Node column, @Nullable Type type, @Nullable Spelling spelling) {
    List<Type> leaves = type == null ? List.of() : type.leaves();
    Node zone = column.get("zone").orElse(null);
    if (zone != null && !leaves.contains(Type.TIMESTAMPTZ)) {
      throw zone.error(
          "'zone' turns local times into instants, so it needs 'type: timestamptz' beside it."
              + " A timestamp or a date stays as it was written.");
    }
    if (zone != null
        && spelling != null
        && spelling.suits(Type.TIMESTAMPTZ)
        && !spelling.hasLocalTimes()) {
      throw zone.error(
          "'zone' has no effect, because a time written as "
              + spelling.label()
              + " is an instant already. Remove it.");
    }
    boolean rounds = column.bool("round", false);
    if (rounds && leaves.stream().noneMatch(ValueAdjustment::canRound)) {
      throw column
          .require("round")
          .error(
              "'round' needs one of the types int, bigint, decimal, timestamp and timestamptz"
                  + " beside it"
                  + (type == null ? "." : ", and has no effect on " + type + "."));
    }
    return new ValueAdjustment(zone == null ? null : zone(zone), rounds);
  }

  /** Reads the name of a time zone. */
  public static ZoneId zone(Node name) {
    try {
      return ZoneId.of(name.text());
    } catch (DateTimeException e) {
      // An abbreviation such as PST lies within names that have nothing to do with it.
      Set<String> places = new TreeSet<>(ZoneId.getAvailableZoneIds());
      places.removeIf(id -> !id.contains("/") || id.startsWith("SystemV/"));
      String hint =
          Lists.find(
                  places,
                  id -> Names.loose(id.replaceFirst(".*/", "")).equals(Names.loose(name.text())))
              .or(
                  () ->
                      name.text().contains("/")
                          ? Names.nearest(name.text(), places)
                          : Optional.empty())
              .map(near -> " Did you mean '" + near + "'?")
              .orElse("");
      throw name.error(
          "unknown zone '"
              + name.text()
              + "'."
              + hint
              + " Write a place such as America/New_York, UTC, or an offset such as '+03:00'.");
    }
  }

  private static boolean canRound(Type type) {
    return type.isExact() || (type.isTime() && !type.equals(Type.DATE));
  }

  /** Ends the reason why a list or struct is invalid, which cannot say which leaf was at fault. */
  String caveat() {
    return zone == null
        ? ""
        : ", or has a local time that does not exist or occurs twice in " + zone;
  }

  /** Returns the changes that apply to a value of this type, such as one leaf of a struct. */
  ValueAdjustment forType(Type type) {
    return new ValueAdjustment(
        type.equals(Type.TIMESTAMPTZ) ? zone : null, rounds && canRound(type));
  }
}
