package dev.weir.bench;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Builds the commands to time, and keeps generated data in a folder for later runs. */
final class Workspace {
  private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  final Path kit;
  final Path folder;
  private final Path checkout;
  private final String classPath;

  Workspace(Path checkout, Path kit, Path folder) throws IOException {
    this.checkout = checkout;
    this.kit = kit;
    this.folder = Files.createDirectories(folder);
    if (ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-d", folder.toString(), kit.resolve("RunSql.java").toString())
        != 0) {
      throw new IOException(kit + " has no RunSql.java that compiles.");
    }
    String driver =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(jar -> jar.matches(".*duckdb_jdbc-[0-9.]+jar"))
            .findFirst()
            .orElseThrow();
    this.classPath = folder + File.pathSeparator + driver;
  }

  List<String> weir(Object... arguments) {
    return command(List.of(checkout.resolve("weir")), arguments);
  }

  /** Returns the command for a JVM that runs a class of this module beside the launcher's jars. */
  List<String> withWeir(Class<?> main, Object... arguments) {
    return command(
        List.of(JAVA, "-cp", System.getProperty("java.class.path"), main.getName()), arguments);
  }

  /**
   * Returns the command that runs a SQL file on the stock driver. Parameters are {@code
   * name=value}.
   */
  List<String> sql(Path script, Object... parameters) {
    return command(List.of(JAVA, "-cp", classPath, "RunSql", script), parameters);
  }

  private static List<String> command(List<?> start, Object... rest) {
    return Stream.concat(start.stream(), Stream.of(rest)).map(String::valueOf).toList();
  }

  /** Runs a command that must succeed, and whose time does not count. */
  void run(List<String> command) throws IOException {
    Timing.of(command, 0, log());
  }

  Path text(String name, String content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(requireNonNull(file.getParent()));
    return Files.writeString(file, content);
  }

  /** Runs a script that writes to {@code ${out}}, unless it has run to its end before. */
  Path data(String name, String script, Object... parameters) throws IOException {
    Path out = folder.resolve(name);
    if (!Files.exists(folder.resolve(name + ".done"))) {
      System.err.println("generating " + out);
      run(command(sql(text("generate.sql", script), "out=" + out), parameters));
      text(name + ".done", "");
    }
    return out;
  }

  /** Generates the kit's orders, and returns their path without an extension. */
  Path orders(long rows, boolean withCsv) throws IOException {
    String script = Files.readString(kit.resolve("make-orders.sql"));
    return data(
        "orders-" + rows,
        withCsv ? script : script.replaceAll("(?m)^.*\\.csv'.*$", "SELECT 1;"),
        "rows=" + rows,
        "seed=1");
  }

  Path log() {
    return folder.resolve("last.log");
  }
}
