package dev.weir.formats;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tells whether another part of a file could hold the table's records too: an object of JSON, an
 * element of XML, or a sheet. A reader that finds one refuses the file, so that no record is passed
 * over.
 */
public final class RecordLookalikes {
  private final List<String> names;
  private final Set<String> ids = new HashSet<>();

  /**
   * Describes the records that a reader has chosen.
   *
   * @param fields the names in those records, in their order
   * @param expected the table's columns, if any are known; other fields then do not count
   */
  public RecordLookalikes(Collection<String> fields, Collection<String> expected) {
    Set<String> columns = loose(expected);
    List<String> all =
        fields.stream().map(Names::loose).filter(name -> !name.isEmpty()).distinct().toList();
    List<String> wanted = Lists.filter(all, columns::contains);
    this.names =
        !wanted.isEmpty() ? wanted : all.isEmpty() ? Lists.map(expected, Names::loose) : all;
    names.stream().findFirst().ifPresent(ids::add);
    expected.stream().findFirst().map(Names::loose).filter(names::contains).ifPresent(ids::add);
  }

  /**
   * Whether a part with these fields has most of the records' names. It must have the first in the
   * file or in the contract, which is usually the id, because a summary repeats the others. One
   * shared name is enough only if the part has no further field.
   */
  public boolean matchesMost(Collection<String> fields) {
    Set<String> other = loose(fields);
    long shared = names.stream().filter(other::contains).count();
    return 2 * shared > names.size()
        && !Collections.disjoint(ids, other)
        && (shared > 1 || other.size() == 1);
  }

  /** Whether a part could be a record that leaves out its nulls: an id, more, and nothing else. */
  public boolean matchesSparse(Collection<String> fields) {
    Set<String> other = loose(fields);
    return other.size() > 1 && names.containsAll(other) && !Collections.disjoint(ids, other);
  }

  private static Set<String> loose(Collection<String> names) {
    return names.stream()
        .map(Names::loose)
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toSet());
  }
}
