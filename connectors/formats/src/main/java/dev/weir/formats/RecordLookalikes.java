package dev.weir.formats;

import dev.weir.core.ContractEdit;
import dev.weir.core.Names;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tells whether another part of a file could hold the table's records too: an object of JSON, an
 * element of XML, or a sheet. A reader that finds one refuses the file, so that no record is passed
 * over.
 */
public final class RecordLookalikes {
  private static final int MOST_CHOICES = 5;

  private final ExpectedColumns expected;
  private final List<String> names;
  private final Set<String> ids = new HashSet<>();

  /**
   * Describes the records that a reader has chosen.
   *
   * @param fields the names in those records, in their order
   * @param expected the table's columns, if any are known; other fields then do not count
   */
  public RecordLookalikes(Collection<String> fields, ExpectedColumns expected) {
    this.expected = expected;
    List<String> all = List.copyOf(columnsOf(fields));
    List<String> wanted = found(fields, expected).stream().map(ExpectedColumn::name).toList();
    this.names = !wanted.isEmpty() ? wanted : all.isEmpty() ? expected.names() : all;
    names.stream().findFirst().ifPresent(ids::add);
    expected.names().stream().findFirst().filter(names::contains).ifPresent(ids::add);
  }

  /** Returns the expected columns that these fields name, in the order of the fields. */
  public static Set<ExpectedColumn> found(Collection<String> fields, ExpectedColumns expected) {
    Set<ExpectedColumn> found = new LinkedHashSet<>();
    if (!expected.all().isEmpty()) {
      fields.forEach(field -> expected.find(field).ifPresent(found::add));
    }
    return found;
  }

  /**
   * Whether the fields are most of the expected columns, of which an optional one may be absent.
   */
  public static boolean hasMost(Collection<String> fields, ExpectedColumns expected) {
    Set<ExpectedColumn> found = found(fields, expected);
    return found.size()
        > expected.all().stream()
            .filter(column -> !column.optional() && !found.contains(column))
            .count();
  }

  /** Returns a suggestion for each of the first places at which a key of `from` could point. */
  public static List<ContractEdit> choices(String key, List<String> places) {
    return places.stream()
        .limit(MOST_CHOICES)
        .map(place -> ContractEdit.ofFrom(key, place).onlyIf("the records are there"))
        .toList();
  }

  /**
   * Whether a part with these fields has most of the records' names. It must have the first in the
   * file or in the contract, which is usually the id, because a summary repeats the others. One
   * shared name is enough only if the part has no further field.
   */
  public boolean matchesMost(Collection<String> fields) {
    Set<String> other = columnsOf(fields);
    long shared = names.stream().filter(other::contains).count();
    return 2 * shared > names.size()
        && !Collections.disjoint(ids, other)
        && (shared > 1 || other.size() == 1);
  }

  /** Whether a part could be a record that leaves out its nulls: an id, more, and nothing else. */
  public boolean matchesSparse(Collection<String> fields) {
    Set<String> other = columnsOf(fields);
    return other.size() > 1 && names.containsAll(other) && !Collections.disjoint(ids, other);
  }

  /** Returns a name for each field that is the same under all of its column's names. */
  private Set<String> columnsOf(Collection<String> fields) {
    return fields.stream()
        .map(
            field ->
                expected.find(field).map(ExpectedColumn::name).orElseGet(() -> Names.loose(field)))
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
