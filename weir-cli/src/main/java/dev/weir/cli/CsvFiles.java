package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.AtomicFiles;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.text.SpreadsheetText;
import dev.weir.entities.ResultRows;
import dev.weir.report.text.RowPrinter;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The files that {@code weir resolve} writes. */
final class CsvFiles {
  private CsvFiles() {}

  /** Returns the rows of such a file without the apostrophes that kept ids from being formulas. */
  static Dataset unescaped(Dataset file) {
    return file.with(
        file.rows()
            .select(
                Sql.concat(
                    List.of(Position.VALUE.as(Position.COLUMN)),
                    file.schema().fields().stream()
                        .map(
                            field ->
                                (field.type().isText()
                                        ? SpreadsheetText.unescape(Sql.column(field.name()))
                                        : Sql.column(field.name()))
                                    .as(field.name()))
                        .toList())));
  }

  static boolean startsWith(Path file, List<String> columns) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      // Loosely, since a spreadsheet may have saved it with a mark, quotes or semicolons.
      return Names.loose(new String(in.readNBytes(64), UTF_8))
          .startsWith(Names.loose(String.join("", columns)));
    } catch (IOException e) {
      throw WeirException.cannot("read " + file, e);
    }
  }

  static void write(Path file, ResultRows listing) {
    AtomicFiles.write(file, out -> print(listing, out));
  }

  /** Keeps the rows that the file has. */
  static void append(Path file, ResultRows listing) {
    StringWriter rows = new StringWriter();
    print(listing, rows);
    String text = rows.toString();
    try {
      String earlier = Files.isRegularFile(file) ? Files.readString(file).stripTrailing() : "";
      AtomicFiles.write(
          file, earlier.isEmpty() ? text : earlier + text.substring(text.indexOf('\n')));
    } catch (IOException e) {
      throw WeirException.cannot("read " + file, e);
    }
  }

  private static void print(ResultRows listing, Writer out) {
    Schema columns =
        new Schema(listing.columns().stream().map(name -> new Field(name, Type.TEXT)).toList());
    RowPrinter printer = RowPrinter.csv(columns, new PrintWriter(out));
    listing.rows().forEach(values -> printer.row(new Row(Map.of(), values)));
    printer.finish();
  }
}
