package dev.weir.formats.csv;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.formats.MalformedRecords;
import dev.weir.formats.staging.ParquetStaging;
import dev.weir.formats.staging.RecordStaging;
import dev.weir.formats.text.Utf8Input;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    return session.runOnWorker(unused -> split(files, options, session, Map.of()));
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

  /** Tells whether a text is a usual label of a totals row, such as "Total" or "North Total". */
  public static boolean isTotalsLabel(String text) {
    return TotalsRow.isLabel(text);
  }

  /** Splits the files again if it finds totals rows, whose lines are then in {@code totals}. */
  private Records split(
      List<DataFile> files,
      ReadOptions options,
      EngineSession session,
      Map<Integer, Set<Long>> totals) {
    Map<Integer, Set<Long>> found = new HashMap<>();
    AtomicLong bytesRead = Utf8Input.track(files, session.progress());
    CsvNotes notes = new CsvNotes();
    RecordOffsetIndex offsets = new RecordOffsetIndex();
    CsvBatchColumns columns = new CsvBatchColumns(options.expected());
    boolean isUneven = false;
    ReadOptions later = options;
    try (RecordStaging staging = stagings.apply(session.scratch());
        MalformedRecords malformed = new MalformedRecords(session.scratch())) {
      StagingRowBuffer rows = new StagingRowBuffer(staging);
      for (int index = 0; index < files.size(); index++) {
        try (Utf8Input input = new Utf8Input(files.get(index), options.encoding(), bytesRead)) {
          CsvFile file = CsvFile.open(input, later);
          if (index == 0) {
            rows.start(file.dialect().stagingDelimiter());
            later =
                options.expected().all().isEmpty() && file.header().line() > 0
                    ? options.expecting(file.header().named())
                    : options;
          }
          CsvFileStager stager =
              new CsvFileStager(
                  index, file, columns, rows, malformed, totals.getOrDefault(index, Set.of()));
          notes.add(file, input.charset(), stager.stage(offsets));
          isUneven |= stager.isUneven();
          if (!options.layout().totalsAreData() && stager.setLastTotalAside() && totals.isEmpty()) {
            found.put(index, totalsIn(files.get(index), index == 0 ? options : later));
          }
        }
      }
      found.values().removeIf(Set::isEmpty);
      if (!found.isEmpty()) {
        return split(files, options, session, found);
      }
      Map<String, ColumnShape> shapes = columns.shapes();
      if (isUneven) {
        shapes.values().forEach(ColumnShape::setMayBeShifted);
      }
      rows.flush();
      return new Records(
          staging.finish(columns.staged(), shapes),
          Records.textColumns(List.copyOf(shapes.keySet())),
          rows.count(),
          malformed.relation(),
          malformed.count(),
          /* untyped= */ true,
          notes.list(),
          new CsvRawText(List.copyOf(files), options, later, offsets, session),
          shapes);
    }
  }

  private static Set<Long> totalsIn(DataFile file, ReadOptions options) {
    try (Utf8Input input = new Utf8Input(file, options.encoding(), new AtomicLong())) {
      return TotalsFinder.totalsIn(CsvFile.open(input, options));
    }
  }
}
