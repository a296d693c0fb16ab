package dev.weir.core.typing;

import dev.weir.core.sql.Type;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The decimal marks and day orders that a table's deliveries have settled. {@link SpellingChoice}
 * reads a later file in the same way, or refuses it.
 *
 * @param columns by the name of a column, or by the path of a leaf such as {@code items[].price}
 */
public record SpellingMemory(Map<String, Entry> columns) {
  public static final SpellingMemory NONE = new SpellingMemory(Map.of());

  /**
   * One column's spelling.
   *
   * @param label see {@link Spelling#label}
   * @param certain false if deliveries whose spelling is not known have come since. It then settles
   *     nothing, but a value that it would read differently is ambiguous.
   */
  public record Entry(String label, boolean certain) {}

  /** An entry with its spelling looked up. */
  record Earlier(Spelling spelling, boolean certain) {}

  /** Returns the spelling with this label, if it is one that another can contradict. */
  public static Optional<Spelling> named(String label) {
    return Stream.of(Type.DOUBLE, Type.DATE)
        .<Spelling>flatMap(type -> Spelling.candidates(type).stream())
        .filter(spelling -> spelling.convention() != null && spelling.label().equals(label))
        .findFirst();
  }

  /** Returns this memory with what the other is certain of. */
  public SpellingMemory updatedBy(SpellingMemory other) {
    Map<String, Entry> next = new TreeMap<>(columns);
    other.columns.forEach(
        (column, entry) -> next.merge(column, entry, (old, now) -> now.certain() ? now : old));
    return new SpellingMemory(next);
  }

  /** Returns what is known of a column, unless it held another kind of value then. */
  Optional<Earlier> of(String column, Type type) {
    return Optional.ofNullable(columns.get(column))
        .flatMap(entry -> named(entry.label()).map(found -> new Earlier(found, entry.certain())))
        .filter(earlier -> earlier.spelling().suits(type));
  }

  /** Returns this memory once a delivery has shown these spellings. */
  SpellingMemory with(Map<String, Spelling> shown) {
    Map<String, Entry> next = new TreeMap<>(columns);
    shown.forEach(
        (column, spelling) -> {
          // A file of small numbers does not show that the sender has stopped grouping digits.
          Spelling kept =
              of(column, Type.DOUBLE)
                  .map(Earlier::spelling)
                  .filter(old -> old instanceof NumberSpelling number && number.includes(spelling))
                  .orElse(spelling);
          if (named(kept.label()).isPresent()) {
            next.put(column, new Entry(kept.label(), true));
          }
        });
    return new SpellingMemory(next);
  }
}
