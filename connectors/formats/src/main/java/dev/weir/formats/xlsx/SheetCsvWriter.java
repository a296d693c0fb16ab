package dev.weir.formats.xlsx;

import dev.weir.core.WeirException;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes a sheet as CSV in which each row is on the line of its number. */
final class SheetCsvWriter implements AutoCloseable {
  // These stand in for line breaks in cells. XML, and so a workbook, cannot hold them.
  private static final char FOR_LF = '\uffff';
  private static final char FOR_CR = '\ufffe';

  private final Path file;
  private final int width;
  private final Writer out;
  private final StringBuilder text = new StringBuilder();
  private long line;
  private boolean hasBreaks;

  SheetCsvWriter(Path file, int width) {
    this.file = file;
    this.width = width;
    try {
      out = Files.newBufferedWriter(file);
    } catch (IOException e) {
      throw WeirException.cannot("write " + file, e);
    }
  }

  /** An empty row is written only when another follows, so those at the end cost nothing. */
  void add(long number, List<String> cells) {
    int reach = cells.size();
    if (reach == 0) {
      return;
    }
    text.setLength(0);
    for (int column = 0; column < Math.max(width, reach); column++) {
      if (column > 0) {
        text.append(',');
      }
      append(column < reach ? cells.get(column) : "");
    }
    try {
      while (++line < number) {
        out.write('\n');
      }
      out.append(text.append('\n'));
    } catch (IOException e) {
      throw WeirException.cannot("write " + file, e);
    }
  }

  private void append(String cell) {
    boolean plain = !cell.startsWith(" ") && !cell.endsWith(" ");
    for (int at = 0; plain && at < cell.length(); at++) {
      char next = cell.charAt(at);
      plain = next != ',' && next != '"' && next != '\n' && next != '\r';
    }
    if (plain) {
      text.append(cell);
      return;
    }
    String value = cell.replace('\n', FOR_LF).replace('\r', FOR_CR);
    hasBreaks |= !value.equals(cell);
    text.append('"').append(value.replace("\"", "\"\"")).append('"');
  }

  boolean hasBreaks() {
    return hasBreaks;
  }

  static Select.Item withBreaks(String column) {
    Expr lf = Sql.column(column).replace("" + FOR_LF, "\n");
    return lf.replace("" + FOR_CR, "\r").as(name(column));
  }

  /** A header that wraps in its cell names a column on one line. */
  static String name(String column) {
    return column.replaceAll(" *[" + FOR_LF + FOR_CR + "]+ *", " ").strip();
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw WeirException.cannot("write " + file, e);
    }
  }
}
