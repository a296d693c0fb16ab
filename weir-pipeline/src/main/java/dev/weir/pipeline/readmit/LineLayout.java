package dev.weir.pipeline.readmit;

import dev.weir.core.Lists;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.pipeline.readmit.sheet.DelimitedText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * How the lines of one delivered file are split into fields.
 *
 * @param delimiters those that it may have; none if it is not delimited text
 */
record LineLayout(List<String> names, List<Character> delimiters) {
  /** A sound record shows the delimiter, and that a line has just these fields in this order. */
  static LineLayout of(EngineSession session, Records file) {
    List<String> names = file.schema().names();
    if (!file.untyped() || file.count() == 0) {
      return new LineLayout(names, file.untyped() ? DelimitedText.DELIMITERS : List.of());
    }
    Relation first =
        session.materialize(Select.from(file.rows()).orderBy(Position.KEY).first(1)).rows();
    Row sound = session.engine().rows(first).get(0);
    Relation text = file.rawText().of(first.columns(List.of(Position.COLUMN)));
    String line = String.valueOf(session.engine().rows(text).get(0).get(Records.RAW));
    List<String> values = Lists.map(names, name -> SheetRecord.text(sound.get(name)).strip());
    Predicate<Character> fits =
        delimiter ->
            split(line, delimiter)
                .filter(fields -> Lists.map(fields, String::strip).equals(values))
                .isPresent();
    return new LineLayout(names, Lists.filter(DelimitedText.DELIMITERS, fits));
  }

  /** Returns the fields of a line by name, unless it has too many or too few. */
  Optional<Map<String, String>> fields(String line) {
    return delimiters.stream()
        .flatMap(delimiter -> split(line, delimiter).stream())
        .filter(values -> values.size() == names.size())
        .findFirst()
        .map(
            values -> {
              Map<String, String> fields = new LinkedHashMap<>();
              names.forEach(name -> fields.put(name, values.get(fields.size())));
              return fields;
            });
  }

  private static Optional<List<String>> split(String line, char delimiter) {
    return DelimitedText.split(line, delimiter)
        .filter(all -> all.size() == 1)
        .map(all -> all.get(0));
  }
}
