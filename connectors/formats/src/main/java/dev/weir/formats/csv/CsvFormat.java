package dev.weir.formats.csv;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.formats.staging.ParquetStaging;
import dev.weir.formats.staging.RecordStaging;
import dev.weir.formats.text.Utf8Input;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Reads CSV and other delimited text, as people save it, into staged records of text. */
public final class CsvFormat implements Format, Serializable {
  private final Stagings stagings;

  interface Stagings extends Function<Scratch, RecordStaging>, Serializable {}

  public CsvFormat() {
    this(scratch -> new ParquetStaging(scratch, /* keepsEmptyText= */ false));
  }

  CsvFormat(Stagings stagings) {
    this.stagings = stagings;
  }

  @Override
  public List<String> extensions() {
    return List.of("csv", "tsv", "txt");
  }

  @Override
  public String name() {
    return "CSV";
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("delimiter", "encoding", "escape", "header", "skip_rows", "totals", "notes");
  }

  @Override
  public Match match(FileHead head) {
    return Match.ANY_TEXT;
  }

  @Override
  public Records read(List<DataFile> files, ReadOptions options, EngineSession session) {
    Character delimiter = options.delimiter();
    if (delimiter != null && !CsvDialect.canSeparate(delimiter)) {
      throw WeirException.invalid(
          "`delimiter` cannot be a quote, a line end or NUL. Set it to a character such as ';'.");
    }
    return session.runOnWorker(
        unused -> new CsvBatchReader(files, options, session, stagings).read());
  }

  /**
   * Describes the top of a file.
   *
   * @param headerLine 0 if there is no header
   * @param firstDataLine the line below the header and the lines that {@code skip_rows} skips
   * @param names one for each field, as the records of this file alone would have them
   */
  public record Layout(long headerLine, long firstDataLine, List<String> names) {}

  /** Finds a file's header without reading its rows. */
  public static Layout layout(DataFile file, ReadOptions options) {
    try (Utf8Input input = new Utf8Input(file, options.encoding(), new AtomicLong())) {
      CsvFile csv = CsvFile.open(input, options);
      CsvBatchColumns columns = new CsvBatchColumns(options.expected());
      columns.add(file.name(), csv.header());
      return new Layout(csv.header().line(), csv.records().nextLine(), columns.staged());
    }
  }
}
