package dev.weir.core.typing;

import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the decimal marks and day orders that a table's deliveries have settled. {@link
 * SpellingChoice} reads a later file in the same way, or refuses it. It also remembers the keys
 * that the table has ignored, which tells them from new ones.
 *
 * @param columns by the name of a column, or by the path of a leaf such as {@code items[].price}
 */
public record SpellingMemory(Map<String, Entry> columns) {
  public static final SpellingMemory NONE = new SpellingMemory(Map.of());

  private static final String IGNORED = "ignored";

  /** Keys may be data, so that each delivery has new ones. */
  private static final int MOST_WITH_IGNORED = 500;

  /**
   * Holds one column's spelling.
   *
   * @param label see {@link Spelling#label}
   * @param certain false if the table has also had the other decimal mark or day order, or may have
   *     had. It then settles nothing, but a value that it would read differently is ambiguous.
   * @param assumed whether every point so far could have grouped thousands, as in 1.500. A file
   *     with a decimal comma then suggests that those values were misread.
   */
  public record Entry(String label, boolean certain, boolean assumed) {
    public Entry(String label, boolean certain) {
      this(label, certain, false);
    }
  }

  record Earlier(Spelling spelling, boolean certain, boolean assumed) {}

  /** Tells whether a delivery had this key, and the table left it out. */
  public boolean hasIgnored(String key) {
    Entry entry = columns.get(key);
    return entry != null && entry.label().equals(IGNORED);
  }

  /** Returns this memory once a delivery had keys that the table left out. */
  public SpellingMemory ignoring(List<String> keys) {
    Map<String, Entry> next = new TreeMap<>(columns);
    for (String key : keys) {
      if (next.size() < MOST_WITH_IGNORED) {
        next.putIfAbsent(key, new Entry(IGNORED, false));
      }
    }
    return new SpellingMemory(next);
  }

  /** Holds a spelling that a file's values have shown, or that its contract declares. */
  public record Shown(Spelling spelling, boolean isDeclared, boolean isAssumed) {}

  /** Returns the spelling with this label, if it is one that another can contradict. */
  public static Optional<Spelling> named(String label) {
    return Stream.of(Type.DOUBLE, Type.DATE)
        .<Spelling>flatMap(type -> Spelling.candidates(type).stream())
        .filter(spelling -> spelling.convention() != null && spelling.label().equals(label))
        .findFirst();
  }

  /** Adds the other memory's columns. Where both have one, {@code replaces} decides. */
  public SpellingMemory updatedBy(SpellingMemory other, Predicate<String> replaces) {
    Map<String, Entry> next = new TreeMap<>(columns);
    other.columns.forEach(
        (column, entry) ->
            next.merge(column, entry, (old, now) -> replaces.test(column) ? now : old));
    return new SpellingMemory(next);
  }

  /** Returns what is known of a column, unless it held another kind of value then. */
  Optional<Earlier> of(String column, Type type) {
    return Optional.ofNullable(columns.get(column))
        .flatMap(
            entry ->
                named(entry.label())
                    .map(found -> new Earlier(found, entry.certain(), entry.assumed())))
        .filter(earlier -> earlier.spelling().suits(type));
  }

  /** Returns this memory once a delivery was read in the other's spellings. */
  public SpellingMemory followedBy(SpellingMemory delivery) {
    Map<String, Shown> shown = new TreeMap<>();
    delivery.columns.forEach(
        (column, entry) ->
            named(entry.label())
                .ifPresent(spelling -> shown.put(column, new Shown(spelling, false, false))));
    return with(shown);
  }

  /** Returns this memory once a delivery has shown these spellings. */
  SpellingMemory with(Map<String, Shown> shown) {
    Map<String, Entry> next = new TreeMap<>(columns);
    shown.forEach(
        (column, now) -> {
          // A declared spelling replaces what was known. A list of them may have both conventions.
          SpellingMemory known = now.isDeclared() ? NONE : this;
          for (Spelling each : now.spelling().remembered()) {
            Type type = each.suits(Type.DOUBLE) ? Type.DOUBLE : Type.DATE;
            Entry entry = after(known.of(column, type).orElse(null), each, now.isAssumed());
            known = new SpellingMemory(Map.of(column, entry));
            next.put(column, entry);
          }
        });
    return new SpellingMemory(next);
  }

  private static Entry after(@Nullable Earlier earlier, Spelling now, boolean isAssumed) {
    if (earlier == null) {
      return new Entry(now.label(), true, isAssumed);
    }
    Spelling old = earlier.spelling();
    if (old.contradicts(now)) {
      // A decimal point is always considered, so of the two marks the comma must be remembered.
      return new Entry((now.contradicts(NumberSpelling.PLAIN) ? now : old).label(), false);
    }
    // A file of small numbers does not show that the sender has stopped grouping digits.
    return new Entry(
        (old instanceof NumberSpelling number && number.includes(now) ? old : now).label(),
        earlier.certain(),
        earlier.assumed() && isAssumed);
  }
}
