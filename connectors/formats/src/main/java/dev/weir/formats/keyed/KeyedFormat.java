package dev.weir.formats.keyed;

import dev.weir.core.Plural;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Type;
import dev.weir.formats.MalformedRecords;
import dev.weir.formats.staging.ParquetStaging;
import dev.weir.formats.staging.RecordStaging;
import dev.weir.formats.text.Utf8Input;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The base of text formats whose records name their own values, such as JSON and XML. It stages the
 * records with a column for each name.
 */
public abstract class KeyedFormat implements Format, Serializable {

  /** Whether all values are text, and a list is only a name that is repeated. */
  protected abstract boolean isMarkup();

  protected abstract KeyedRecordReader open(Text text, ReadOptions options);

  /** Opens a text file as often as a reader needs. */
  public record Text(DataFile file, AtomicLong bytesRead, Scratch scratch) {
    /** Opens the file for a look ahead, which does not count as progress. */
    public Utf8Buffer preview(@Nullable Charset encoding) {
      return new Utf8Buffer(new Utf8Input(file, encoding, new AtomicLong()));
    }

    public Utf8Buffer open(@Nullable Charset encoding) {
      return new Utf8Buffer(new Utf8Input(file, encoding, bytesRead));
    }
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("encoding", "record");
  }

  @Override
  public final boolean omitsNulls() {
    return true;
  }

  @Override
  public final Records read(List<DataFile> files, ReadOptions options, EngineSession session) {

    return session.runOnWorker(
        unused -> {
          Records first = stage(files, options, session, Set.of());
          Set<String> confused = confusedColumns(first, options);
          return confused.isEmpty() ? first : stage(files, options, session, confused);
        });
  }

  /** See {@link ColumnShape#confusesNumbersWithText}. */
  private static Set<String> confusedColumns(Records records, ReadOptions options) {
    return records.schema().names().stream()
        .filter(name -> records.shape(name).confusesNumbersWithText())
        .filter(
            name ->
                options
                    .expected()
                    .find(name)
                    .map(ExpectedColumn::type)
                    .filter(Type::isNumber)
                    .isPresent())
        .collect(Collectors.toSet());
  }

  private Records stage(
      List<DataFile> files, ReadOptions options, EngineSession session, Set<String> padded) {
    long count = 0;
    try (RecordStaging out = new ParquetStaging(session.scratch(), /* keepsEmptyText= */ true);
        MalformedRecords malformed = new MalformedRecords(session.scratch());
        Cursor cursor =
            new Cursor(
                files, options, Utf8Input.track(files, session.progress()), session.scratch())) {
      cursor.row.padNumbersOf(padded);
      while (cursor.next()) {
        String fault = cursor.row.fault();
        if (fault == null) {
          cursor.row.write(cursor.position, out);
          count++;
        } else {
          malformed.add(cursor.position, cursor.raw(), fault);
        }
      }
      Map<String, ColumnShape> shapes = cursor.row.shapes();
      List<String> names = count == 0 ? options.expectedColumns() : List.copyOf(shapes.keySet());
      if (names.isEmpty() && count > 0) {
        throw WeirException.badData(files.get(0).name() + ": the records are all empty.");
      }
      names.forEach(name -> shapes.putIfAbsent(name, ColumnShape.empty(isMarkup())));
      shapes.values().stream()
          .filter(shape -> shape.kinds().isEmpty())
          .forEach(ColumnShape::setAllNull);
      if (cursor.listsColumns) {
        shapes.values().forEach(ColumnShape::setListed);
      }
      return new Records(
          out.finish(names, shapes),
          Records.textColumns(names),
          count,
          malformed.relation(),
          malformed.count(),
          /* untyped= */ true,
          List.copyOf(cursor.notes),
          rawText(files, options, session),
          shapes);
    } catch (IOException e) {
      throw WeirException.cannot("read " + files.get(0).name(), e);
    }
  }

  private Records.RawText rawText(
      List<DataFile> files, ReadOptions options, EngineSession session) {
    return wanted ->
        session.runOnWorker(
            wanted,
            positions -> {
              try (StagingWriter out = new StagingWriter(session.scratch(), List.of(Records.RAW));
                  Cursor cursor = new Cursor(files, options, new AtomicLong(), session.scratch())) {
                positions.forEach(position -> cursor.copyRaw(position, out));
                return out.relation();
              }
            });
  }

  /** Goes through the records of all files, and gives each a position of its own. */
  private final class Cursor implements AutoCloseable {
    final KeyedRow row = new KeyedRow(isMarkup());
    final Set<String> notes = new LinkedHashSet<>();
    boolean listsColumns = true;
    long position;
    private final List<DataFile> files;
    private final ReadOptions options;
    private final AtomicLong bytesRead;
    private final Scratch scratch;
    private @Nullable KeyedRecordReader reader;
    private int index;

    Cursor(List<DataFile> files, ReadOptions options, AtomicLong bytesRead, Scratch scratch) {
      this.scratch = scratch;
      this.files = files;
      this.options = options;
      this.bytesRead = bytesRead;
    }

    boolean next() {
      for (row.clear(); index < files.size(); index++) {
        if (reader == null) {
          reader = open(new Text(files.get(index), bytesRead, scratch), options);
        }
        if (reader.next(row)) {
          place(reader.line());
          return true;
        }
        notes.addAll(reader.notes());
        listsColumns &= reader.listsColumns();
        row.endFile(index);
        close();
      }

      return false;
    }

    private void place(long line) {
      if (row.isTooWide()) {
        throw WeirException.badData(
            "%s, line %s: the records have more than %s between them, which is the limit on columns."
                .formatted(files.get(index).name(), line, Plural.of(KeyedRow.MOST_COLUMNS, "key")));
      }
      position = Position.after(position, index, line);
    }

    void copyRaw(long wanted, StagingWriter out) {
      while (position != wanted) {
        if (!next() || position > wanted) {
          throw WeirException.couldNotRun(
              files.get(Position.fileIndex(wanted)).name()
                  + " changed while it was being read. Run again once it is complete.");
        }
        if (position == wanted) {
          out.add(position, List.of(raw()));
        }
      }
    }

    String raw() {
      return reader == null ? "" : reader.raw();
    }

    @Override
    public void close() {
      if (reader != null) {
        reader.close();
        reader = null;
      }
    }
  }
}
