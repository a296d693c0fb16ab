package dev.weir.formats.parquet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Type;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Describes a named index of evenly spaced integers, such as the ids 1, 2, 3. pandas writes no
 * column for one, but only this note in the footer.
 */
record PandasIndex(String name, long start, long step) {
  /** pandas writes an index that has no name as this column, unless it is evenly spaced. */
  static final String UNNAMED = "__index_level_0__";

  private static final Pattern NAMED_RANGE = Pattern.compile("\"range\", ?\"name\": ?\"");

  /** {@code note} is what the footer has under the key {@code pandas}. */
  static Optional<PandasIndex> of(@Nullable String note, ParquetFooter footer) {
    if (note == null || !NAMED_RANGE.matcher(note).find()) {
      return Optional.empty();
    }
    JsonNode range;
    try {
      range = new ObjectMapper().readTree(note).path("index_columns").path(0);
    } catch (JsonProcessingException notByPandas) {
      return Optional.empty();
    }
    PandasIndex index =
        new PandasIndex(
            range.path("name").asText(""),
            range.path("start").asLong(),
            range.path("step").asLong());
    // Other tools pass the note on when they filter the rows or add the column.
    boolean isCurrent =
        index.step != 0
            && -Math.floorDiv(index.start - range.path("stop").asLong(), index.step)
                == footer.rows()
            && footer.columns().stream()
                .noneMatch(column -> column.top().getName().equalsIgnoreCase(index.name));
    return (isCurrent && !index.name.isEmpty() && !Position.isReserved(index.name))
        ? Optional.of(index)
        : Optional.empty();
  }

  /** Returns each row's value of the index, given the indexes by the number of their file. */
  static Expr value(Map<Integer, PandasIndex> byFile) {
    int from = Collections.min(byFile.keySet());
    int to = Collections.max(byFile.keySet()) + 1;
    PandasIndex none = new PandasIndex("", 0, 0);
    Expr row = Position.VALUE.minus(Position.byFile(from, to, file -> Position.of(file, 1)));
    return row.times(Position.byFile(from, to, file -> byFile.getOrDefault(file, none).step()))
        .plus(Position.byFile(from, to, file -> byFile.getOrDefault(file, none).start()))
        .cast(Type.BIGINT);
  }
}
