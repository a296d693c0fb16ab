package dev.weir.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.core.Json;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Environment;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.SuiteReader;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Definitions;
import dev.weir.report.json.GxValidationJson;
import dev.weir.report.text.CheckText;
import dev.weir.report.text.TerminalStyle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Writes suites and data to a test's folder, and checks the one against the other. */
public record SuiteFolder(Path root) {
  /** All tests share one engine, which lasts as long as their process. */
  public static final EngineSession SESSION = EngineSettings.DEFAULT.open(Scratch::temporary);

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(SESSION::close));
  }

  /** Holds an exit code with the text and the JSON that a user would see. */
  public record Report(int exit, String text, String json) {
    /** Makes a call, and turns a refusal into its exit code and message. */
    public static Report of(Supplier<Report> call) {
      try {
        return call.get();
      } catch (WeirException e) {
        return new Report(e.exitCode().number(), e.getMessage(), "");
      }
    }

    public Report exits(int expected) {
      assertThat(exit).as(text).isEqualTo(expected);
      return this;
    }

    public Report says(String... parts) {
      assertThat(text + json).contains(parts);
      return this;
    }

    public JsonNode tree() {
      try {
        return new ObjectMapper().readTree(json);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public Path write(String name, String text) {
    try {
      return Files.writeString(root.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a query's rows as Parquet, without going through Weir. */
  public Path parquet(String query) {
    Path file = SESSION.scratch().newFile(".parquet");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement copy = duckDb.createStatement()) {
      copy.execute("copy (" + query + ") to '" + file + "'");
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return file;
  }

  public static Contract read(Path suite) {
    return SuiteReader.read(
        suite, "", Map.of(), Definitions.builtIn(), new Environment(Map.of()), note -> {});
  }

  /** Checks data against a suite of this folder. The table {@code people} is its people.csv. */
  public Report check(Path data, String suite, Map<String, String> parameters) {
    return Report.of(
        () -> {
          List<String> notes = new ArrayList<>();
          String name = data.toString();
          Contract contract =
              SuiteReader.read(
                  root.resolve(suite),
                  name,
                  parameters,
                  Definitions.builtIn(),
                  new Environment(Map.of()),
                  notes::add);
          Tables others =
              FileCheck.withFiles(SESSION, Map.of("people", root + "/people.csv"), Tables.NONE);
          Verdict verdict = FileCheck.run(SESSION, name, contract, others);
          return new Report(
              verdict.exitCode().number(),
              CheckText.of(name, verdict, new TerminalStyle(false)) + String.join("\n", notes),
              Json.pretty(GxValidationJson.of(name, contract, verdict, Clock.systemUTC())));
        });
  }

  public Report check(Path data, String suite) {
    return check(data, suite, Map.of());
  }
}
