package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.core.Progress;
import dev.weir.core.config.Environment;
import dev.weir.core.contract.Project;
import dev.weir.core.contract.Settings;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.result.RunResult;
import dev.weir.pipeline.run.Run;
import dev.weir.testkit.PostgresServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A project in a temporary folder, and the command run on it in this process. */
record TempProject(Path root, Map<String, String> environment) {
  TempProject(Path root) {
    this(root, Map.of());
  }

  static final String ORDERS =
      """
      from: {files: 'inbox/*/orders.csv'}
      columns:
        id: {type: int, checks: [not_null, unique]}
        amount: {type: int, checks: [{between: {min: 0}}]}
      """;

  /** What a command printed. */
  record Result(int exit, String out, String err) {
    Result exits(int expected) {
      assertThat(exit).as("exit code of:%n%s%s", out, err).isEqualTo(expected);
      assertThat(out + err).doesNotContain("Unexpected failure", "\tat ");
      return this;
    }

    Result says(String... parts) {
      assertThat(out + err).contains(parts);
      return this;
    }

    JsonNode json() {
      try {
        return new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .readTree(out);
      } catch (IOException e) {
        throw new AssertionError("Not JSON alone: " + out, e);
      }
    }
  }

  static Result command(String... args) {
    return command(Map.of(), args);
  }

  static Result command(Map<String, String> environment, String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exit =
        Weir.run(
            new Terminal(new PrintWriter(out), new PrintWriter(err), false, false, environment),
            args);
    return new Result(exit, out.toString(), err.toString());
  }

  Result weir(String... args) {
    return command(
        environment,
        Stream.concat(Stream.of(args), Stream.of("-C", root.toString())).toArray(String[]::new));
  }

  Result run(int exit) {
    return weir("run").exits(exit);
  }

  /** Runs, and does something once when the run reaches a step whose label starts so. */
  RunResult runPausedAt(String step, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    Progress progress =
        new Progress() {
          @Override
          public void step(String label) {
            if (label.startsWith(step) && !done.getAndSet(true)) {
              action.run();
            }
          }

          @Override
          public void track(DoubleSupplier fraction) {}
        };
    return Run.execute(Project.read(settings(progress)), (result, status) -> {});
  }

  Settings settings(Progress progress) {
    return Settings.read(root, new EngineSettings(null, 0, progress), new Environment(environment));
  }

  void contract(String table, String yaml) {
    write("tables/" + table + ".yml", yaml);
  }

  /** Delivers {@code inbox/NIGHT/TABLE.csv}. */
  void deliver(int night, String table, String... lines) {
    write("inbox/" + night + "/" + table + ".csv", String.join("\n", lines) + "\n");
  }

  void orders(int night, String... rows) {
    deliver(night, "orders", "id,amount", String.join("\n", rows));
  }

  Path write(String name, String text) {
    return write(name, text.getBytes(UTF_8));
  }

  /** Backdated, so that no run waits for it to be still. */
  Path write(String name, byte[] bytes) {
    Path file = root.resolve(name);
    try {
      Files.createDirectories(file.getParent());
      Files.write(file, bytes);
      return Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(60)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String read(String name) {
    try {
      return Files.readString(root.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** All pages of the Data Docs. */
  String docs() {
    try {
      return files("lake/docs").keySet().stream()
          .filter(file -> file.toString().endsWith(".html"))
          .map(file -> read(file.toString()))
          .collect(Collectors.joining());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each row as its values joined by {@code |}. */
  List<String> rows(String query, String... options) {
    List<String> args = new ArrayList<>(List.of("sql", query, "--json"));
    args.addAll(List.of(options));
    return weir(args.toArray(String[]::new))
        .exits(0)
        .json()
        .valueStream()
        .map(
            row ->
                row.valueStream()
                    .map(value -> value.isValueNode() ? value.asText() : value.toString())
                    .collect(Collectors.joining("|")))
        .toList();
  }

  List<String> ids() {
    return rows("select id from orders order by id");
  }

  /** The states of a table's deliveries, in the order in which they came. */
  List<String> states(String table) {
    return rows(
        "select state from quality.deliveries where table_name = '"
            + table
            + "' order by delivery");
  }

  List<String> releases() {
    return rows("select release from quality.releases");
  }

  /** The files under a folder, with a hash of each. */
  Map<Path, Integer> files(String folder) throws IOException {
    Map<Path, Integer> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(root.resolve(folder))) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(file, Arrays.hashCode(Files.readAllBytes(file)));
      }
    }
    return files;
  }

  /** Gives the project a new PostgreSQL database as its catalog. */
  PostgresServer.Database usePostgres() {
    PostgresServer.Database database = PostgresServer.newDatabase();
    write("weir.yml", "catalog: " + database.jdbcUrlWithLogin() + "\n");
    return database;
  }

  boolean isOnPostgres() {
    return Files.exists(root.resolve("weir.yml")) && read("weir.yml").startsWith("catalog: ");
  }

  String catalogUrl() {
    return isOnPostgres()
        ? read("weir.yml").lines().findFirst().orElseThrow().substring("catalog: ".length())
        : "jdbc:sqlite:" + root.resolve("lake/catalog.db");
  }

  void alterCatalog(String sql) {
    execute(catalogUrl(), sql);
  }

  static void execute(String url, String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
