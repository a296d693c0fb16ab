package dev.weir.formats.debezium;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.formats.keyed.KeyedRow;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * Reads the records that an engine has read from a file, from a copy as text. Each line of the copy
 * has a record's line in its file, a space, and its JSON.
 */
final class CopiedRecords implements KeyedRecordReader {
  private final DataFile copy;
  private final BufferedReader lines;
  private String latest = "";

  CopiedRecords(DataFile copy) {
    this.copy = copy;
    try {
      this.lines = Files.newBufferedReader(copy.path());
    } catch (IOException e) {
      throw WeirException.cannot("read " + copy.name(), e);
    }
  }

  /** Copies the records of one file. Values are copied as text, which keeps every digit. */
  static DataFile write(Records records, int index, DataFile file, EngineSession session) {
    List<Field> fields = records.schema().fields();
    List<Expr> texts =
        Lists.map(fields, field -> Sql.column(field.name()).cast(field.type().ofTexts()));
    Expr json =
        Sql.call(Fn.TO_JSON, new Expr.Struct(records.schema().names(), texts)).cast(Type.TEXT);
    Relation rows =
        records
            .rows()
            .where(Position.FILE_INDEX.eq(Sql.literal(index)))
            .select(Position.ITEM, json.as(Records.RAW))
            .orderBy(Position.KEY);
    Path path = session.scratch().newFile("events.txt");
    try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(path))) {
      session
          .engine()
          .query(
              rows,
              row ->
                  out.println(
                      Position.line(row.count(Position.COLUMN)) + " " + row.get(Records.RAW)));
      if (out.checkError()) {
        throw new IOException("the disk may be full");
      }
    } catch (IOException e) {
      throw WeirException.cannot("write " + path, e);
    }
    return new DataFile(path, file.name());
  }

  @Override
  public boolean next(KeyedRow row) {
    try {
      latest = Objects.requireNonNullElse(lines.readLine(), "");
      return !latest.isEmpty();
    } catch (IOException e) {
      throw WeirException.cannot("read " + copy.name(), e);
    }
  }

  @Override
  public long line() {
    return Long.parseLong(latest, 0, latest.indexOf(' '), 10);
  }

  @Override
  public String raw() {
    return latest.substring(latest.indexOf(' ') + 1);
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public void close() {
    try {
      lines.close();
    } catch (IOException e) {
      throw WeirException.cannot("read " + copy.name(), e);
    }
  }
}
