package dev.weir.formats.json;

import dev.weir.core.ContractEdit;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says where a document has its records, and how they are laid out.
 *
 * @param path leads to the array or the object that holds them
 * @param columns the names that the records have, if the finder knows them
 * @param index describes the keys that label the records, if there are any
 * @param isIndexRepeated whether each record has its key in a field as well
 * @param problem says why an {@code UNCLEAR} layout cannot be read
 */
record JsonLayout(
    Orientation orientation,
    List<String> path,
    List<String> columns,
    @Nullable KeySummary index,
    boolean isIndexRepeated,
    String problem,
    List<ContractEdit> edits) {

  enum Orientation {
    /** Each record is an object. Any index is in its field {@code index}. */
    RECORDS,
    /** Each record is a member of one object, whose keys are the index. */
    MEMBERS,
    /** Each record is an array. Any index is an array beside the one that holds them. */
    ROWS,
    /** Each record is an array, and the first array names the columns. */
    ROWS_UNDER_HEADER,
    /** Each column is a member of one object, and is an array or an object keyed by the index. */
    COLUMNS,
    UNCLEAR
  }

  static JsonLayout records(List<String> path) {
    return of(Orientation.RECORDS, path, List.of(), null);
  }

  static JsonLayout of(
      Orientation orientation,
      List<String> path,
      Collection<String> columns,
      @Nullable KeySummary index) {
    return new JsonLayout(orientation, path, List.copyOf(columns), index, false, "", List.of());
  }

  /** Takes each member of an object for a record. */
  static JsonLayout members(JsonOutline object) {
    boolean isRepeated = object.size > 1 && !object.repeatedKeys.isEmpty();
    return new JsonLayout(
        Orientation.MEMBERS,
        object.path,
        List.copyOf(object.innerKeys),
        object.index,
        isRepeated,
        "",
        List.of());
  }

  static JsonLayout unclear(
      List<String> path, Collection<String> columns, String problem, List<ContractEdit> edits) {
    return new JsonLayout(
        Orientation.UNCLEAR, path, List.copyOf(columns), null, false, problem, edits);
  }

  boolean isUnclear() {
    return orientation == Orientation.UNCLEAR;
  }
}
