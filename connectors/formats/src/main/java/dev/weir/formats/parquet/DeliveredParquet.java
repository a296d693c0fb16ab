package dev.weir.formats.parquet;

import dev.weir.core.input.DataFile;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.formats.typed.LegacyCalendar;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Holds what the footer of one verified file tells.
 *
 * @param index its place in the batch, from 0
 * @param seemEmpty the flat columns that its statistics call null throughout
 */
record DeliveredParquet(
    DataFile file,
    int index,
    long rows,
    ParquetLayout layout,
    @Nullable PandasIndex rangeIndex,
    Set<String> seemEmpty) {

  static DeliveredParquet of(DataFile file, int index, ParquetFooter footer) {
    Map<String, String> notes = new HashMap<>();
    if (footer.content().isSetKey_value_metadata()) {
      footer
          .content()
          .getKey_value_metadata()
          .forEach(note -> notes.put(note.getKey(), Objects.toString(note.getValue(), "")));
    }
    Optional<PandasIndex> range = PandasIndex.of(notes.get("pandas"), footer);
    ParquetLayout layout =
        new ParquetLayout(
            footer.columns(),
            LegacyCalendar.of(notes::get),
            notes.keySet().stream().anyMatch(key -> key.startsWith(LegacyCalendar.SPARK)),
            range.map(PandasIndex::name).orElse(null));
    Set<String> empty = new HashSet<>();
    footer
        .chunks()
        .forEach(
            (name, chunks) -> {
              if (footer.rows() > 0 && chunks.stream().allMatch(DeliveredParquet::seemsEmpty)) {
                empty.add(name);
              }
            });
    return new DeliveredParquet(file, index, footer.rows(), layout, range.orElse(null), empty);
  }

  private static boolean seemsEmpty(ColumnMetaData chunk) {
    return chunk.getNum_values() == 0
        || (chunk.isSetStatistics()
            && chunk.getStatistics().getNull_count() == chunk.getNum_values());
  }

  Path path() {
    return file.path().toAbsolutePath();
  }
}
