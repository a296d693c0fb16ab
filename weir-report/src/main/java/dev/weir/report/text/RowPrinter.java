package dev.weir.report.text;

import dev.weir.core.Json;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.WeirException;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.RowSink;
import dev.weir.core.sql.Schema;
import dev.weir.core.text.SpreadsheetText;
import java.io.PrintWriter;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints the rows of a query as they come. */
public abstract class RowPrinter implements RowSink {
  /** What {@code --format} offers. */
  public enum Format {
    TABLE,
    CSV,
    JSON
  }

  private static final int ROWS_BETWEEN_CHECKS = 4_096;

  final PrintWriter out;
  final Schema columns;
  long rows;

  private RowPrinter(PrintWriter out, Schema columns) {
    this.out = out;
    this.columns = columns;
  }

  public static RowPrinter start(
      Format format, Schema columns, PrintWriter out, TerminalStyle style) {
    return switch (format) {
      case TABLE -> new AsTable(out, columns, style);
      case CSV -> csv(columns, out);
      case JSON -> new AsJson(out, columns);
    };
  }

  /** CSV in which no field starts a formula. */
  public static RowPrinter csv(Schema columns, PrintWriter out) {
    return new AsCsv(out, columns);
  }

  @Override
  public final void row(Row row) {
    print(row.values());
    if (++rows % ROWS_BETWEEN_CHECKS == 0) {
      requireWritten();
    }
  }

  @Override
  public final void finish() {
    printEnd();
    requireWritten();
  }

  /** PrintWriter swallows errors, and a closed pipe or a full disk must fail the query. */
  private void requireWritten() {
    if (out.checkError()) {
      throw WeirException.couldNotRun("Cannot write the result: the output was closed or is full.");
    }
  }

  abstract void printEnd();

  abstract void print(List<@Nullable Object> values);

  /** As SQL writes it, with a space between a date and its time. */
  static String cell(@Nullable Object value) {
    return value instanceof LocalDateTime || value instanceof OffsetDateTime
        ? Json.text(value).replace('T', ' ')
        : Json.text(value);
  }

  private static final class AsTable extends RowPrinter {
    /** Columns are aligned within a page, so that memory stays bounded. */
    private static final int PAGE_ROWS = 10_000;

    private final TerminalStyle style;
    private final List<List<String>> page = new ArrayList<>();

    AsTable(PrintWriter out, Schema columns, TerminalStyle style) {
      super(out, columns);
      this.style = style;
    }

    @Override
    void print(List<@Nullable Object> values) {
      if (page.size() == PAGE_ROWS) {
        flush();
      }
      page.add(
          values.stream()
              .map(value -> value == null ? "NULL" : Printable.of(cell(value)))
              .toList());
    }

    private void flush() {
      StringBuilder text = new StringBuilder();
      new TextTable(
              columns.names().stream().map(Printable::of).toList(),
              columns.fields().stream().map(field -> field.type().isNumber()).toList(),
              page)
          .write(text, style);
      out.append(text);
      page.clear();
    }

    @Override
    void printEnd() {
      flush();
      out.println(style.dim("(" + Plural.of(rows, "row") + ")"));
    }
  }

  private static final class AsCsv extends RowPrinter {
    /**
     * Spreadsheets also split at semicolons and tabs, which could start a formula in a new cell.
     */
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[,;\\t\"\\r\\n]|^$");

    AsCsv(PrintWriter out, Schema columns) {
      super(out, columns);
      line(columns.names());
    }

    @Override
    void print(List<@Nullable Object> values) {
      line(values);
    }

    private void line(List<? extends @Nullable Object> values) {
      StringJoiner line = new StringJoiner(",", "", "\n");
      for (Object value : values) {
        line.add(value == null ? "" : field(value));
      }
      out.append(line.toString());
    }

    private static String field(Object value) {
      String text = value instanceof Number ? cell(value) : SpreadsheetText.escape(cell(value));
      return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }

    @Override
    void printEnd() {}
  }

  private static final class AsJson extends RowPrinter {
    private final List<String> keys = new ArrayList<>();

    AsJson(PrintWriter out, Schema columns) {
      super(out, columns);
      for (String name : columns.names()) {
        String key = name;
        for (int copy = 1; keys.contains(key); copy++) {
          key = name + "_" + copy;
        }
        keys.add(key);
      }
    }

    @Override
    void print(List<@Nullable Object> values) {
      Map<String, @Nullable Object> row = new LinkedHashMap<>();
      for (int i = 0; i < keys.size(); i++) {
        row.put(keys.get(i), values.get(i));
      }
      out.append(rows == 0 ? "[\n" : ",\n").append(Json.compact(row));
    }

    @Override
    void printEnd() {
      out.println(rows == 0 ? "[]" : "\n]");
    }
  }
}
