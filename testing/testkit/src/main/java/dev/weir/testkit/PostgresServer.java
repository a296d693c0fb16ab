package dev.weir.testkit;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;

/**
 * Runs a real PostgreSQL on a free loopback port, with one server for each JVM and a new database
 * for each test. Its collation and time zone are not the neutral ones, so that code which relies on
 * them fails.
 */
public final class PostgresServer {
  public static final String USER = "weir";
  public static final String PASSWORD = "pg-s3cret";

  static final String NOT_INSTALLED =
      "This needs PostgreSQL 15 or newer. Install it, and put initdb on PATH or name its folder"
          + " with -Dweir.postgres.";

  /** The script waits on its standard input, so the server stops however the JVM ends. */
  private static final String SCRIPT =
      """
      bin=$1 port=$2 home=$(mktemp -d)
      trap 'rm -rf "$home"' EXIT
      trap '' INT TERM HUP PIPE
      cd "$home" && echo "$4" >password || exit
      "$bin/initdb" -D data -U "$3" --pwfile=password --auth=password --no-sync -E UTF8 \\
        --locale=C --locale-provider=icu --icu-locale=en-US >log 2>&1 &&
        "$bin/pg_ctl" -D data -l log -w start -o "-p $port -h 127.0.0.1 -k '' -c fsync=off \\
          -c timezone=Asia/Kathmandu -c max_prepared_transactions=4" >/dev/null 2>&1 ||
        { cat log; exit 1; }
      echo ready
      read -r _
      "$bin/pg_ctl" -D data -m immediate stop >/dev/null 2>&1
      """;

  private static @Nullable PostgresServer running;

  private final int port;
  private int databases;

  /** One database of the server. */
  public record Database(int port, String name) {
    /** Returns the URL without user and password. */
    public String jdbcUrl() {
      return "jdbc:postgresql://127.0.0.1:" + port + "/" + name;
    }

    public String jdbcUrlWithLogin() {
      return jdbcUrl() + "?user=" + USER + "&password=" + PASSWORD;
    }

    /** Returns the address as {@code psql} takes it, with user and password. */
    public String uri() {
      return "postgresql://" + USER + ":" + PASSWORD + "@127.0.0.1:" + port + "/" + name;
    }

    public Connection connect() throws SQLException {
      return DriverManager.getConnection(jdbcUrl(), USER, PASSWORD);
    }

    /** Runs and commits each statement, on a connection of its own. */
    public void execute(String... statements) {
      try (Connection connection = connect();
          Statement statement = connection.createStatement()) {
        for (String sql : statements) {
          statement.execute(sql);
        }
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    /** Returns the first column of a query, as text. */
    public List<String> column(String query) {
      try (Connection connection = connect();
          Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery(query)) {
        List<String> values = new ArrayList<>();
        while (rows.next()) {
          values.add(rows.getString(1));
        }
        return values;
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    /** Ends this database's connections and refuses new ones, as an outage would. */
    public void goDown() {
      administration()
          .execute(
              "alter database " + name + " allow_connections false",
              "select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '"
                  + name
                  + "'");
    }

    public void comeBack() {
      administration().execute("alter database " + name + " allow_connections true");
    }

    private Database administration() {
      return new Database(port, "postgres");
    }
  }

  /**
   * Creates an empty database. The first call starts the server. Where PostgreSQL is not installed,
   * the calling test is skipped.
   */
  public static synchronized Database newDatabase() {
    if (running == null) {
      if (!isInstalled()) {
        Assumptions.abort(NOT_INSTALLED);
      }
      try {
        running = new PostgresServer();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    Database database = new Database(running.port, "test" + ++running.databases);
    database.administration().execute("create database " + database.name());
    return database;
  }

  private PostgresServer() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      // PostgreSQL refuses to run as root.
      command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    command.addAll(
        List.of("sh", "-c", SCRIPT, "sh", programs().toString(), "" + port, USER, PASSWORD));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().retainAll(List.of("PATH"));
    Process keeper = builder.start();
    BufferedReader output = keeper.inputReader();
    String first = output.readLine();
    if (!"ready".equals(first)) {
      throw new IOException(
          "PostgreSQL did not start: "
              + first
              + "\n"
              + output.lines().collect(Collectors.joining("\n")));
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(keeper)));
  }

  private static void stop(Process keeper) {
    try {
      keeper.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Deleting a hundred databases can take a minute, and goes on without us.
    keeper.onExit().completeOnTimeout(keeper, 3, TimeUnit.SECONDS).join();
  }

  /** Returns the folder of {@code initdb}, {@code pg_ctl} and {@code psql}. */
  public static Path programs() {
    return findPrograms().orElseThrow(() -> new IllegalStateException(NOT_INSTALLED));
  }

  public static boolean isInstalled() {
    return findPrograms().isPresent();
  }

  private static Optional<Path> findPrograms() {
    String named = System.getProperty("weir.postgres");
    return (named == null ? usualFolders() : Stream.of(Path.of(named)))
        .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
        .findFirst();
  }

  /** Debian keeps the programs off the path, in a folder for each version. */
  private static Stream<Path> usualFolders() {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    return Stream.concat(
        Stream.of(Objects.requireNonNullElse(versions, new File[0]))
            .sorted(Comparator.reverseOrder())
            .map(version -> version.toPath().resolve("bin")),
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv().getOrDefault("PATH", ""))
            .map(Path::of));
  }
}
