package dev.weir.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A delivery as the real engine typed it. Rows are their line and values, joined by a bar. */
record Loaded(Bench bench, Batch batch) {
  static Loaded of(Bench bench, String name, String contract, String text) {
    return of(bench, name, contract, text.getBytes(UTF_8));
  }

  static Loaded of(Bench bench, String name, String contract, byte[] bytes) {
    try {
      Path file = Files.write(bench.work.scratch().newFile(name), bytes);
      BatchReader intake =
          new BatchReader(bench.work, CsvTrial.read("max_invalid: 100%\n" + contract));
      return new Loaded(bench, intake.load(new DataFile(file, name), Schema.NONE));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String types() {
    return batch.data().schema().fields().stream()
        .map(field -> field.name() + " " + field.type())
        .collect(Collectors.joining(", "));
  }

  List<String> rows() {
    return print(batch.data().rows(), batch.data().schema().names());
  }

  List<String> malformed() {
    return print(batch.records().malformed(), List.of(Records.RAW, Records.REASON));
  }

  List<String> rejected() {
    return raw(batch.rejects());
  }

  List<String> raw(Relation records) {
    Relation positions = records.columns(List.of(Position.COLUMN));
    return print(batch.records().rawText().of(positions), List.of(Records.RAW));
  }

  private List<String> print(Relation relation, List<String> columns) {
    List<Expr> texts =
        Sql.concat(List.of(Position.line(1)), Sql.columns(columns)).stream()
            .map(value -> value.cast(Type.TEXT))
            .toList();
    return bench
        .work
        .engine()
        .rows(relation.select(Sql.asKeys(texts)).orderBy(List.of(Position.VALUE)))
        .stream()
        .map(
            row ->
                IntStream.range(0, texts.size())
                    .mapToObj(i -> String.valueOf(row.get(Sql.keyName(i))))
                    .collect(Collectors.joining("|")))
        .toList();
  }
}
