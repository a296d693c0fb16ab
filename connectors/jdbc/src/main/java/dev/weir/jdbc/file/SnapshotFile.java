package dev.weir.jdbc.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.WeirException;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import dev.weir.core.input.DataFile;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A file of rows from a database, as CSV that an engine reads directly. Each row starts with its
 * number. An empty field is null, so a text that is empty or starts with {@link #MARK} gets one
 * more before it. The last line has the number 0, and describes the file in JSON.
 *
 * @param erased how many numbers are missing between the rows, because they have been erased
 */
public record SnapshotFile(
    Path path,
    List<SnapshotColumn> columns,
    long count,
    long erased,
    boolean multiline,
    boolean hasMarks,
    List<String> keyInDoubt,
    ColumnDefinitions definitions) {
  static final char MARK = 1;

  private static final String SUMMARY = "\n0,\"";

  public static SnapshotFile read(DataFile file) {
    String tail;
    try (RandomAccessFile in = new RandomAccessFile(file.path().toFile(), "r")) {
      byte[] bytes = new byte[(int) Math.min(in.length(), 1 << 20)];
      in.seek(in.length() - bytes.length);
      in.readFully(bytes);
      tail = "\n" + new String(bytes, UTF_8);
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
    String last =
        tail.substring(Math.max(0, tail.lastIndexOf('\n', tail.length() - 2)))
            .replaceFirst("\",*\n\\z", "\"\n");
    if (!last.startsWith(SUMMARY + "{") || !last.endsWith("}\"\n")) {
      throw WeirException.badData(
          file.name() + " is not a whole snapshot of a database, as Weir writes one.");
    }
    Node summary =
        JsonConfigParser.parse(
            last.substring(SUMMARY.length(), last.length() - 2).replace("\"\"", "\""), file.name());
    return new SnapshotFile(
        file.path().toAbsolutePath(),
        summary.require("columns").items().stream().map(SnapshotColumn::read).toList(),
        summary.require("rows").count(),
        summary.get("erased").map(Node::count).orElse(0L),
        summary.require("multiline").bool(),
        summary.require("marks").bool(),
        summary.require("key_in_doubt").items().stream().map(Node::text).toList(),
        summary.get("definitions").map(ColumnDefinitions::read).orElse(ColumnDefinitions.NONE));
  }

  public SnapshotFile under(ColumnDefinitions known) {
    return new SnapshotFile(path, columns, count, erased, multiline, hasMarks, keyInDoubt, known);
  }

  /** Returns the columns in which an unchanged row has the same text in both files. */
  public List<String> columnsAlikeIn(SnapshotFile other) {
    return columns.stream()
        .filter(column -> other.columns.stream().anyMatch(column::isSpelledAs))
        .map(SnapshotColumn::name)
        .filter(name -> definitions.agreeOn(name, other.definitions))
        .toList();
  }

  Expr text(String column) {
    return text(columns.stream().map(SnapshotColumn::name).toList().indexOf(column));
  }

  /** Returns each row's position, and each column's text under the name of its {@link #slot}. */
  Relation texts() {
    List<String> names = IntStream.range(0, columns.size()).mapToObj(SnapshotFile::slot).toList();
    Relation rows =
        new Relation.TextFile(path, ',', names, multiline).where(Position.VALUE.gt(Sql.literal(0)));
    return hasMarks
        ? rows.select(
            Sql.concat(
                Sql.keep(List.of(Position.COLUMN)),
                names.stream().map(name -> unmarked(Sql.column(name)).as(name)).toList()))
        : rows;
  }

  private static Expr unmarked(Expr text) {
    return Sql.ifElse(
        Sql.call(Fn.STARTS_WITH, text, Sql.literal(String.valueOf(MARK))),
        text.without("^" + MARK),
        text);
  }

  public static String slot(int column) {
    return "c" + column;
  }

  public static Expr text(int column) {
    return Sql.column(slot(column));
  }
}
