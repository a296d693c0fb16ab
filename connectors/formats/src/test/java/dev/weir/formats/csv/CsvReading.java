package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.core.ContractEdit;
import dev.weir.core.ExitCode;
import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.engine.QueryReferences;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.TableName;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.InputHints;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that the reader gives for some files, by position. A null is an empty string here. */
record CsvReading(
    List<String> columns,
    SortedMap<Long, List<String>> rows,
    SortedMap<Long, String> reasons,
    SortedMap<Long, String> raw,
    List<String> notes,
    Map<String, ColumnShape> shapes,
    List<ContractEdit> suggestions,
    double progress) {

  static CsvReading of(String... files) {
    return of(ReadOptions.NONE, files);
  }

  static CsvReading of(ReadOptions options, String... files) {
    return of(options, Arrays.stream(files).map(text -> text.getBytes(UTF_8)).toList());
  }

  static CsvReading of(ReadOptions options, List<byte[]> contents) {
    try (Scratch scratch = Scratch.temporary()) {
      List<DataFile> files = new ArrayList<>();
      for (byte[] content : contents) {
        Path path = Files.write(scratch.newFile("input"), content);
        files.add(new DataFile(path, "f" + files.size() + ".csv"));
      }
      Bystander bystander = new Bystander();
      Records records =
          new CsvFormat(StagedFiles::asText)
              .read(files, options, new EngineSession(bystander, scratch, bystander));
      SortedMap<Long, List<String>> rows = StagedFiles.read(records.rows());
      SortedMap<Long, List<String>> malformed = StagedFiles.read(records.malformed());
      assertThat(records.count()).isEqualTo(rows.size());
      assertThat(records.malformedCount()).isEqualTo(malformed.size());

      bystander.positions.addAll(rows.keySet());
      bystander.positions.addAll(malformed.keySet());
      SortedMap<Long, String> raw = new TreeMap<>();
      StagedFiles.read(records.rawText().of(records.rows()))
          .forEach((at, row) -> raw.put(at, row.get(0)));
      assertThat(raw.size()).isEqualTo(rows.size() + malformed.size());
      SortedMap<Long, String> reasons = new TreeMap<>();
      malformed.forEach(
          (at, row) -> {
            assertThat(row.get(0)).isEqualTo(raw.get(at));
            reasons.put(at, row.get(1));
          });
      double progress = bystander.fraction.getAsDouble();
      return new CsvReading(
          records.schema().names(),
          rows,
          reasons,
          raw,
          records.notes(),
          records.shapes(),
          records.suggestions(),
          progress);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ReadOptions expecting(String... columns) {
    return ReadOptions.NONE.expecting(List.of(columns));
  }

  static String refusal(Runnable reading) {
    WeirException error = catchThrowableOfType(WeirException.class, reading::run);
    assertThat(error).isNotNull();
    assertThat(error.exitCode()).isEqualTo(ExitCode.DATA_FAILED);
    return error.getMessage();
  }

  /** The header and the rows, such as {@code a/b 1/2}. */
  String table() {
    return Stream.concat(Stream.of(columns), rows.values().stream())
        .map(row -> String.join("/", row))
        .collect(Collectors.joining(" "));
  }

  /** Hears progress, and answers the one query that the reader makes. */
  private static final class Bystander implements Engine, Progress {
    final Set<Long> positions = new TreeSet<>();
    DoubleSupplier fraction;

    @Override
    public void query(Relation relation, Consumer<Row> rows) {
      assertThat(((Select) relation).order()).containsExactly(Position.VALUE);
      positions.forEach(at -> rows.accept(new Row(Map.of(Position.COLUMN, 0), List.of(at))));
    }

    @Override
    public void track(DoubleSupplier share) {
      fraction = share;
    }

    @Override
    public void step(String label) {}

    @Override
    public void bind(TableName name, Relation relation) {
      throw new UnsupportedOperationException();
    }

    @Override
    public String print(Expr expr) {
      throw new UnsupportedOperationException();
    }

    @Override
    public List<Row> rows(Relation relation) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Schema describe(Relation relation) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Materialized materialize(Relation relation) {
      throw new UnsupportedOperationException();
    }

    @Override
    public QueryReferences inspect(String query) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
  }

  /** Returns options with keys of {@code from}, each followed by its value. */
  static ReadOptions with(ReadOptions options, String... keysAndValues) {
    Map<String, String> keys = new HashMap<>();
    for (int at = 0; at < keysAndValues.length; at += 2) {
      keys.put(keysAndValues[at], keysAndValues[at + 1]);
    }
    return new InputHints(null, keys).over(options);
  }
}
