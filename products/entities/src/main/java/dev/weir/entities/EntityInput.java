package dev.weir.entities;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.input.InputHints;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.input.Unpacker;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Select;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A table or a file of records to resolve.
 *
 * @param id the column that tells its records apart
 */
public record EntityInput(String name, Dataset data, String id) {
  /** The id is a column's name, or several with commas of which the first that it has counts. */
  public static EntityInput of(String name, Dataset data, Node id) {
    List<String> columns = data.schema().names();
    return new EntityInput(
        name,
        data,
        Stream.concat(Stream.of(id.text()), Stream.of(id.text().split(",", -1)))
            .flatMap(one -> EntityRules.find(one, columns).stream())
            .findFirst()
            .orElseThrow(
                () ->
                    id.error(
                        name
                            + " has no column '"
                            + id.text()
                            + "'. "
                            + Names.suggest(id.text(), columns)
                            + " If the inputs have different ids, list them all, with commas.")));
  }

  /** Reads files with their text as it was delivered, so that an id of 007 stays 007. */
  public static Dataset read(
      EngineSession bench, String data, InputHints hints, Consumer<String> notes) {
    bench.progress().step("Reading " + data);
    Consumer<String> noted = note -> notes.accept(data + ": " + note);
    List<DataFile> files = Unpacker.plain(FileCheck.find(bench, data, hints), bench, noted);
    Records records = Format.ofAll(files).read(files, hints.over(ReadOptions.NONE), bench);
    records.notes().forEach(noted);
    if (records.malformedCount() > 0) {
      Row first =
          bench
              .engine()
              .rows(Select.from(records.malformed()).orderBy(List.of(Position.VALUE)).first(1))
              .get(0);
      long position = first.count(Position.COLUMN);
      throw WeirException.badData(
          data
              + " has "
              + Plural.of(records.malformedCount(), "malformed record")
              + ", starting at line "
              + Position.line(position)
              + " of "
              + files.get(Position.fileIndex(position)).name()
              + " ("
              + first.get(Records.REASON)
              + "). Mend it, so that every record gets an entity.");
    }
    return new Dataset(records.rows(), records.schema(), Set.of());
  }

  /** What each file is called as a source: its bare name, unless two have the same. */
  public static List<String> names(List<String> paths) {
    List<String> bare =
        paths.stream()
            .map(path -> path.replaceFirst(".*/(?=.)", "").replaceFirst("(?<=.)[./].*", ""))
            .toList();
    return Set.copyOf(bare).size() == bare.size() ? bare : paths;
  }
}
