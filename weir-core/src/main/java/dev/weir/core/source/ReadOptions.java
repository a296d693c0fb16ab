package dev.weir.core.source;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a contract says about reading its files. What it leaves out, the reader works out.
 *
 * @param expectedColumns the names that help to find a header below title rows; may be empty
 * @param dateColumns those declared as dates or times, for formats that keep these as numbers
 */
public record ReadOptions(
    @Nullable Character delimiter,
    @Nullable Charset encoding,
    List<String> expectedColumns,
    @Nullable String sheet,
    List<String> dateColumns) {
  public static final ReadOptions NONE = new ReadOptions(null, null, List.of());

  public ReadOptions(
      @Nullable Character delimiter, @Nullable Charset encoding, List<String> expectedColumns) {
    this(delimiter, encoding, expectedColumns, null, List.of());
  }

  public ReadOptions withDates(List<String> columns) {
    return new ReadOptions(delimiter, encoding, expectedColumns, sheet, columns);
  }

  public ReadOptions expecting(List<String> columns) {
    return new ReadOptions(delimiter, encoding, columns, sheet, dateColumns);
  }
}
