package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Hands a command to {@code spark-submit}, which alone knows the user's cluster. The launcher then
 * starts Weir again, as the driver.
 */
final class SparkLauncher {
  private static final String ENGINE = "spark";
  private static final boolean IS_DRIVER = Boolean.getBoolean("weir.driver");

  /**
   * The driver adds this to its exit code, because a failure of spark-submit itself exits with 1.
   */
  private static final int EXIT_OFFSET = 100;

  private SparkLauncher() {}

  /** Stops a command that has done nothing yet, so that it can be handed over. */
  static final class Needed extends RuntimeException {}

  static void requireIfNamed(EngineSettings engine) {
    if (isNamed(engine) && !IS_DRIVER) {
      throw new Needed();
    }
  }

  static boolean isNamed(EngineSettings engine) {
    return ENGINE.equals(engine.name());
  }

  /** Returns the exit code for this process, given that of its command. */
  static int exitCode(int command) {
    return IS_DRIVER ? EXIT_OFFSET + command : command;
  }

  /** A driver must not go on when the command that the user started has been killed. */
  static void exitWithParent() {
    if (IS_DRIVER) {
      ProcessHandle.current()
          .parent()
          .ifPresent(
              parent -> {
                var unused = parent.onExit().thenRun(() -> System.exit(1));
              });
    }
  }

  /** Runs the command line in Spark's driver, and returns its exit code. */
  static int submit(Map<String, String> environment, String[] args) {
    String home = environment.getOrDefault("SPARK_HOME", "");
    if (home.isEmpty() || !Files.isDirectory(Path.of(home, "jars"))) {
      throw WeirException.couldNotRun(
          "The engine spark needs Apache Spark 3.5 or 4.1, and SPARK_HOME "
              + (home.isEmpty() ? "is not set" : "is " + home + ", which has no folder jars")
              + ". Install Spark from spark.apache.org or as the package pyspark, and set"
              + " SPARK_HOME to the folder that holds its bin and jars. Or use --engine duckdb.");
    }
    String launcher = System.getProperty("weir.launcher");
    if (launcher == null) {
      throw WeirException.couldNotRun(
          "The engine spark needs Weir to be started by its Bash launcher.");
    }
    ProcessBuilder command =
        new ProcessBuilder(Sql.concat(List.of(launcher), List.of(args))).inheritIO();
    command.environment().put("WEIR_ON_SPARK", "1");
    try {
      Process driver = command.start();
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    driver.destroy();
                    driver.onExit().join();
                  }));
      int code = driver.onExit().join().exitValue();
      if (code < EXIT_OFFSET || code > EXIT_OFFSET + ExitCode.COULD_NOT_RUN.number()) {
        throw WeirException.couldNotRun(
            "Spark's driver ended with exit code %s. Set WEIR_DEBUG=1 for Spark's own log.", code);
      }
      return code - EXIT_OFFSET;
    } catch (IOException e) {
      throw WeirException.cannot("start " + launcher, e);
    }
  }
}
