package dev.weir.entities;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.gate.FileLayouts;
import dev.weir.core.gate.FolderColumns;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.input.InputHints;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.input.Unpacker;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Holds one table or file of records to resolve.
 *
 * @param id the column that tells its records apart
 */
public record EntityInput(String name, Dataset data, String id) {
  /** The id is a column's name, or several with commas of which the first that it has counts. */
  public static EntityInput of(String name, Dataset data, Node id) {
    List<String> columns = data.schema().names();
    for (String one : Sql.concat(List.of(id.text()), List.of(id.text().split(",", -1)))) {
      Optional<String> found = EntityRules.find(one, columns);
      if (found.isPresent()) {
        return new EntityInput(name, data, found.get());
      }
    }
    throw id.error(
        "%s has no column '%s'. %s If the inputs have different ids, list them all, with commas."
            .formatted(name, id.text(), Names.suggest(id.text(), columns)));
  }

  /** Reads files with their text as it was delivered, so that an id of 007 stays 007. */
  public static Dataset read(
      EngineSession session, String data, InputHints hints, Consumer<String> notes) {
    session.progress().step("Reading " + data);
    Consumer<String> noted = note -> notes.accept(data + ": " + note);
    List<DataFile> files = Unpacker.plain(FileCheck.find(session, data, hints), session, noted);
    Format format = Format.ofAll(files);
    Records records = format.read(files, hints.over(ReadOptions.NONE), session);
    FileLayouts.requireSame(records, files, format.omitsNulls());
    records.notes().forEach(noted);
    if (records.malformedCount() > 0) {
      Select malformed = Select.from(records.malformed()).orderBy(List.of(Position.VALUE));
      Row first = session.engine().rows(malformed.first(1)).get(0);
      long position = first.count(Position.COLUMN);
      String count = Plural.of(records.malformedCount(), "malformed record");
      String place =
          Position.line(position) + " of " + files.get(Position.fileIndex(position)).name();
      throw WeirException.badData(
          "%s has %s, starting at line %s (%s). Mend it, so that every record gets an entity."
              .formatted(data, count, place, first.get(Records.REASON)));
    }

    return new FolderColumns(files).addedTo(records);
  }

  /** Names each file as a source: by its bare name, unless two files have the same one. */
  public static List<String> names(List<String> paths) {
    List<String> bare =
        paths.stream()
            .map(path -> path.replaceFirst(".*/(?=.)", "").replaceFirst("(?<=.)[./].*", ""))
            .toList();
    return Set.copyOf(bare).size() == bare.size() ? bare : paths;
  }
}
