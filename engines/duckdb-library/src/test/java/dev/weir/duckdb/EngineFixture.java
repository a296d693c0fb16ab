package dev.weir.duckdb;

import dev.weir.core.Json;
import dev.weir.core.Scratch;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.input.DataFile;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A real engine, and files for it to read. */
final class EngineFixture implements AutoCloseable {
  final EngineSession work = EngineSettings.DEFAULT.open(Scratch::temporary);

  /** Types one column of CSV values as declared by YAML such as {@code {type: int}}, or by null. */
  Batch read(String declaration, List<String> values) {
    StringBuilder csv = new StringBuilder("id,v\n");
    values.forEach(value -> csv.append("1,\"").append(value.replace("\"", "\"\"")).append("\"\n"));
    return read(declaration, save("data.csv", csv.toString()));
  }

  Batch read(String declaration, Path file) {
    Contract contract =
        CsvCheckFixture.read(
            "extra_columns: keep\nmax_invalid: 100%\ncolumns:\n  v: " + declaration);
    return new BatchReader(work, contract).load(new DataFile(file, file.toString()), Schema.NONE);
  }

  /** The column {@code v} of the rows that parsed, as text, in the file's order. */
  List<String> values(Batch batch) {
    return work
        .engine()
        .rows(Select.from(batch.data().rows()).orderBy(List.of(Position.VALUE)))
        .stream()
        .map(row -> Json.text(row.get("v")))
        .toList();
  }

  Path save(String name, String text) {
    try {
      return Files.writeString(work.scratch().newFile(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a query's rows as Parquet in small row groups, without going through Weir. */
  Path parquet(String query) {
    Path file = work.scratch().newFile("data.parquet");
    try (Connection other = DriverManager.getConnection("jdbc:duckdb:");
        Statement copy = other.createStatement()) {
      copy.execute(
          "SET TimeZone = 'UTC'; COPY (" + query + ") TO '" + file + "' (ROW_GROUP_SIZE 2048)");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return file;
  }

  @Override
  public void close() {
    work.close();
  }
}
