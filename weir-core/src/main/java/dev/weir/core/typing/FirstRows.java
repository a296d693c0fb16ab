package dev.weir.core.typing;

import dev.weir.core.input.Records;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.stream.Stream;

/** Picks the rows from which {@link RecordTyper} makes its first decision. */
final class FirstRows {
  static final int COUNT = 2_000;
  private static final int MOST_FILES = 8;

  private FirstRows() {}

  /**
   * Returns the first rows of the batch, and of each later file that brings a new column. Without
   * those, such a column would show no value, and all rows would have to decide it.
   */
  static Relation of(Records records) {
    Stream<Relation> later =
        records.shapes().values().stream()
            .map(shape -> shape.filesWithout().nextClearBit(0))
            .filter(file -> file > 0)
            .distinct()
            .sorted()
            .limit(MOST_FILES)
            .map(
                file -> records.rows().where(Position.VALUE.ge(Sql.literal(Position.of(file, 0)))));
    List<Relation> parts =
        Stream.concat(Stream.of(records.rows()), later)
            .<Relation>map(rows -> Select.from(rows).first(COUNT))
            .toList();
    return Sql.union(parts);
  }
}
