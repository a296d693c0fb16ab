package dev.weir.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** The commands to time, and a folder of generated data that later runs use again. */
final class Workspace {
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
    try (Stream<Path> jars = Files.list(checkout.resolve("weir-cli/target/launcher/lib"))) {
      this.classPath =
          folder
              + java.io.File.pathSeparator
              + jars.filter(jar -> jar.toString().contains("duckdb_jdbc"))
                  .findFirst()
                  .orElseThrow();
    }
  }

  List<String> weir(Object... arguments) {
    return Stream.concat(Stream.of(checkout.resolve("weir")), Stream.of(arguments))
        .map(String::valueOf)
        .toList();
  }

  /** A JVM that runs a class of this module beside the launcher's jars. */
  List<String> withWeir(Class<?> main, Object... arguments) {
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()),
            Stream.of(arguments))
        .map(String::valueOf)
        .toList();
  }

  /** A JVM that runs a SQL file on the stock DuckDB driver; parameters are {@code name=value}. */
  List<String> sql(Path script, String... parameters) {
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classPath,
                "RunSql",
                script.toString()),
            Stream.of(parameters))
        .toList();
  }

  Path text(String name, String content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(requireNonNull(file.getParent()));
    return Files.writeString(file, content);
  }

  /** Runs a script that writes to {@code ${out}}, unless it has run to its end before. */
  Path data(String name, String script, String... parameters)
      throws IOException, InterruptedException {
    Path out = folder.resolve(name);
    if (!Files.exists(folder.resolve(name + ".done"))) {
      System.err.println("generating " + out);
      Timing.of(
          sql(
              text("generate.sql", script),
              Stream.concat(Stream.of("out=" + out), Stream.of(parameters)).toArray(String[]::new)),
          0,
          log());
      text(name + ".done", "");
    }
    return out;
  }

  /** The kit's orders, as a path without its extension. */
  Path orders(long rows, boolean withCsv) throws IOException, InterruptedException {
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
