package dev.weir.api;

import dev.weir.core.Scratch;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.diff.DataAssertions;
import dev.weir.core.diff.DiffInput;
import dev.weir.core.diff.DiffOptions;
import dev.weir.core.diff.Difference;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.gate.DatabaseCheck;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.input.InputHints;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Checks data from Java, with the verdict that {@code weir check} gives. For Spark, see {@code
 * dev.weir.spark.WeirSpark}.
 *
 * <pre>{@code
 * Weir.check(Path.of("orders.csv"), Suite.load(Path.of("orders.yml"))).orThrow();
 * }</pre>
 */
public final class Weir {
  private Weir() {}

  /** Checks a file, a folder or a glob. It needs weir-duckdb. */
  public static Validation check(Path data, Suite suite) {
    return check(data, suite, Map.of());
  }

  /** Checks data against a suite that reads other tables, which are given by name. */
  public static Validation check(Path data, Suite suite, Map<String, Path> tables) {
    Map<String, String> files = new LinkedHashMap<>();
    tables.forEach((name, file) -> files.put(name, file.toString()));
    try (EngineSession session = EngineSettings.DEFAULT.open(Scratch::temporary)) {
      Tables others = FileCheck.withFiles(session, files, Tables.NONE);
      return new Validation(
          suite.contract().table(),
          FileCheck.run(session, data.toString(), suite.contract(), others));
    }
  }

  /** Compares two files, folders or globs, as {@code weir diff} does. */
  public static Difference diff(Path first, Path second, DiffOptions options) {
    try (EngineSession session = EngineSettings.DEFAULT.open(Scratch::temporary)) {
      return DiffInput.compare(
          session,
          DiffInput.files(session, first.toString(), InputHints.NONE, UnaryOperator.identity()),
          DiffInput.files(session, second.toString(), InputHints.NONE, UnaryOperator.identity()),
          options,
          note -> {});
    }
  }

  /** Throws an {@link AssertionError} that says how two files differ, if they do. */
  public static void assertSameData(Path expected, Path actual, DiffOptions options) {
    DataAssertions.assertSame(diff(expected, actual, options));
  }

  /**
   * Checks a database's table in one read-only snapshot: inside PostgreSQL, and through the
   * embedded engine for any other. The suite may read the database's other tables. It needs
   * weir-jdbc too.
   *
   * @param properties the driver's, such as {@code user} and {@code password}
   * @param table named as in SQL, such as {@code public.orders}
   */
  public static Validation checkTable(
      String url, Map<String, String> properties, String table, Suite suite) {
    return check(
        DatabaseCheck.connection(url, properties), DatabaseCheck.Selection.table(table), suite);
  }

  /** Checks the rows of a SELECT, as {@link #checkTable} checks a table. */
  public static Validation checkQuery(
      String url, Map<String, String> properties, String query, Suite suite) {
    return check(
        DatabaseCheck.connection(url, properties), DatabaseCheck.Selection.query(query), suite);
  }

  private static Validation check(Node connection, DatabaseCheck.Selection rows, Suite suite) {
    try (EngineSession session = EngineSettings.DEFAULT.open(Scratch::temporary)) {
      return new Validation(
          suite.contract().table(),
          DatabaseCheck.find()
              .run(
                  session,
                  connection,
                  new Environment(System.getenv()),
                  rows,
                  suite.contract(),
                  Tables.NONE,
                  Tables.NONE));
    }
  }
}
