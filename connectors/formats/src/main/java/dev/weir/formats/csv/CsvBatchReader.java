package dev.weir.formats.csv;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.formats.MalformedRecords;
import dev.weir.formats.staging.RecordStaging;
import dev.weir.formats.text.Utf8Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stages the files of one batch, and starts again if a file turns out to need another plan. */
final class CsvBatchReader {
  private final List<DataFile> files;
  private final ReadOptions options;
  private final EngineSession session;
  private final Function<Scratch, RecordStaging> stagings;
  private final List<CsvFilePlan> plans = new ArrayList<>();

  CsvBatchReader(
      List<DataFile> files,
      ReadOptions options,
      EngineSession session,
      Function<Scratch, RecordStaging> stagings) {
    this.files = List.copyOf(files);
    this.options = options;
    this.session = session;
    this.stagings = stagings;
  }

  Records read() {
    // Each file changes its plan at most twice: for its escapes, and for its surroundings.
    Records records = null;
    while (records == null) {
      try (RecordStaging staging = stagings.apply(session.scratch());
          MalformedRecords malformed = new MalformedRecords(session.scratch())) {
        records = stage(staging, malformed);
      }
    }
    return records;
  }

  /** Returns null if a plan has changed. */
  private @Nullable Records stage(RecordStaging staging, MalformedRecords malformed) {
    AtomicLong bytesRead = Utf8Input.track(files, session.progress());
    CsvNotes notes = new CsvNotes();
    RecordOffsetIndex offsets = new RecordOffsetIndex();
    CsvBatchColumns columns = new CsvBatchColumns(options.expected());
    StagingRowBuffer rows = new StagingRowBuffer(staging);
    ReadOptions later = options;
    boolean isUneven = false;
    boolean hasChanged = false;
    for (int index = 0; index < files.size(); index++) {
      if (index == plans.size()) {
        plans.add(new CsvFilePlan(files.get(index), later));
      }
      CsvFilePlan plan = plans.get(index);
      try (Utf8Input input = new Utf8Input(files.get(index), options.encoding(), bytesRead)) {
        CsvFile file = CsvFile.open(input, plan.options());
        if (index == 0) {
          rows.start(file.dialect().stagingDelimiter());
          // Without a contract, the first header helps to find the others.
          boolean helps = options.expected().all().isEmpty() && file.header().line() > 0;
          later = helps ? options.expecting(file.header().named()) : options;
        }
        notes.add(file, input.charset());
        CsvFileStager stager =
            new CsvFileStager(index, file, plan, columns, rows, malformed, notes);
        stager.stage(offsets);
        isUneven |= stager.isUneven();
        hasChanged |= plan.learnFrom(stager);
      } catch (WeirException refusal) {
        // An escaped quote can break the header, or seem to open a text without end.
        if (refusal.exitCode() == ExitCode.DATA_FAILED && plan.learnEscapes()) {
          return null;
        }
        throw refusal;
      }
    }
    if (hasChanged) {
      return null;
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
        new CsvRawText(files, Lists.map(plans, CsvFilePlan::options), offsets, session),
        shapes,
        notes.suggestions());
  }
}
