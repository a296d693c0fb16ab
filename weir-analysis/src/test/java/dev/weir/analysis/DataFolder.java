package dev.weir.analysis;

import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Writes a test's data to its folder. */
public record DataFolder(Path root) {
  /** All tests share one engine, which lasts as long as their process. */
  public static final EngineSession SESSION = EngineSettings.DEFAULT.open(Scratch::temporary);

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(SESSION::close));
  }

  /** Writes a file, and returns its path. */
  public String write(String name, String text) {
    try {
      return Files.writeString(root.resolve(name), text).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a query's rows in the format that the name says, without going through Weir. */
  public String copy(String query, String name) {
    String file = root.resolve(name).toString();
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement copy = duckDb.createStatement()) {
      copy.execute("COPY (" + query + ") TO '" + file + "'");
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return file;
  }
}
