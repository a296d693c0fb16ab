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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints the rows of a query as they come. */
public abstract class RowPrinter implements RowSink {
  /** These are the values of {@code --format}. */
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
      case CSV -> new AsCsv(out, columns);
      case JSON -> new AsJson(out, columns);
    };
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
              .map(value -> value == null ? "NULL" : Printable.of(SpreadsheetText.cell(value)))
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
    AsCsv(PrintWriter out, Schema columns) {
      super(out, columns);
      out.append(SpreadsheetText.csvLine(columns.names()));
    }

    @Override
    void print(List<@Nullable Object> values) {
      out.append(SpreadsheetText.csvLine(values));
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
