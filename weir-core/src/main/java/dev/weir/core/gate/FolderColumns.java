package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.check.Dataset;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.PathColumns;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordErrors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes columns of folders such as {@code day=2026-03-01}, where no contract lists the columns.
 * Only those count that a wildcard has matched, or that lie below the folder which a command names.
 */
public final class FolderColumns {
  private static final Pattern NAMED = Pattern.compile("([\\p{L}_][\\p{L}\\p{N}_ .-]*)=.*");

  private final List<DataFile> files;
  private final List<String> names;

  public FolderColumns(List<DataFile> files) {
    this.files = files;
    this.names = files.stream().flatMap(file -> file.folderColumns().stream()).distinct().toList();
  }

  /** Returns a file that was found for a path or a pattern, with the columns of its folders. */
  public static DataFile found(DataFile file, String data) {
    List<String> given = List.of(data.split("[/\\\\]", -1));
    return file.inFolders(
        Stream.of(DataFile.beside(file.name(), "").split("/", -1))
            .filter(folder -> !given.contains(folder))
            .map(NAMED::matcher)
            .filter(Matcher::matches)
            .map(folder -> folder.group(1))
            .filter(name -> !Position.isReserved(name))
            .toList());
  }

  /** Returns each file's values, for the columns whose names are not taken. */
  List<Map<String, PathColumns.Value>> values(List<String> taken) {
    Set<String> used =
        names.isEmpty() ? new HashSet<>() : new HashSet<>(Lists.map(taken, Names::loose));
    List<PathColumns.Column> free = new ArrayList<>();
    for (String name : names) {
      if (used.add(Names.loose(name))) {
        free.add(new PathColumns.Column(name, List.of(), null));
      }
    }
    PathColumns columns = new PathColumns("", free);
    return Lists.map(files, columns::of);
  }

  /** Returns the records of the files, with the folders' values as text. */
  public Dataset addedTo(Records records) {
    List<Map<String, PathColumns.Value>> byFile = values(records.schema().names());
    TypedRows rows =
        new TypedRows(records.rows(), records.schema(), List.of(), RecordErrors.NONE, 0);
    for (String name :
        Lists.filter(names, each -> byFile.stream().anyMatch(values -> values.containsKey(each)))) {
      IntFunction<Expr> text =
          file ->
              new Expr.Literal(
                      Optional.ofNullable(byFile.get(file).get(name))
                          .map(PathColumns.Value::text)
                          .orElse(null))
                  .cast(Type.TEXT);
      rows = rows.with(new Field(name, Type.TEXT), Position.chooseByFile(0, files.size(), text));
    }
    return new Dataset(rows.rows(), rows.schema());
  }
}
