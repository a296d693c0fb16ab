package dev.weir.core.result;

import dev.weir.core.lineage.ColumnName;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Says why a column's values are hidden. Results and reports keep only its text.
 *
 * @param hedged the text for a value that only may come from that column
 */
public record HidingReason(String text, String hedged) {
  public static final HidingReason MARKED = of("it is marked as sensitive");

  /** Returns a reason that reads the same however sure the value's source is. */
  public static HidingReason of(String text) {
    return new HidingReason(text, text);
  }

  public static HidingReason comesFrom(ColumnName sensitive) {
    return new HidingReason("comes from " + sensitive, "may come from " + sensitive);
  }

  /** Returns the reason for hiding a value that may come from any of these hidden columns. */
  public static Optional<HidingReason> anyOf(Map<String, HidingReason> hidden) {
    return hidden.values().stream()
        .min(Comparator.comparing(HidingReason::text))
        .map(first -> of(first.hedged));
  }

  /** Returns the texts of these reasons, sorted by column. */
  public static Map<String, String> texts(Map<String, HidingReason> hidden) {
    Map<String, String> texts = new TreeMap<>();
    hidden.forEach((column, why) -> texts.put(column, why.text));
    return texts;
  }

  /** Returns the reason for a column into which this one's value may have slipped. */
  public HidingReason shifted() {
    return followedBy(", as records with differing numbers of fields were delivered");
  }

  public HidingReason followedBy(String clause) {
    return new HidingReason(text + clause, hedged + clause);
  }
}
