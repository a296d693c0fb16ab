package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.input.Records;
import dev.weir.core.result.CheckResult;
import java.util.List;

/** Blocks the replay of a file without a header if a new column would take an old one's field. */
final class ShiftedFields {
  private ShiftedFields() {}

  /**
   * Looks for a column that the files are too short for now, and were long enough for before.
   *
   * @param fields the columns that take the fields today, in order
   * @param stored those that took them when the table was last loaded
   */
  static List<CheckResult> find(Records records, List<String> fields, List<String> stored) {
    int width =
        (int)
            fields.stream()
                .takeWhile(
                    name ->
                        records.schema().has(name) && records.shape(name).filesWithout().isEmpty())
                .count();
    List<String> shifted =
        Lists.filter(
            fields.subList(width, fields.size()),
            stored.subList(0, Math.min(width, stored.size()))::contains);
    String finding =
        "the file has no header and %s, so %s would be null, and its values would go to another column. Declare new columns after the old ones"
            .formatted(Plural.of(width, "field"), Names.list(shifted));
    return shifted.isEmpty() ? List.of() : List.of(ColumnMatch.failure(finding));
  }
}
