package dev.weir.jdbc.connection;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Plural;
import dev.weir.core.Watchdog;
import dev.weir.core.WeirException;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.config.PostgresUrl;
import dev.weir.core.config.TimeoutSetting;
import dev.weir.core.engine.EngineException;
import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Holds one entry of {@code connections}, connects to its database, and explains its errors. */
public final class ConnectionSettings {
  private static final String EXAMPLE = "postgresql://reader:${env:PASSWORD}@host:5432/shop";
  private static final List<String> URL = List.of("url", "jdbc", "jdbc_url", "uri", "dsn");
  private static final List<String> USER = List.of("user", "username");
  private static final List<String> DATABASE = List.of("database", "dbname");
  private static final List<String> KEYS =
      Sql.concat(
          URL,
          USER,
          List.of("password", "properties", "type", "host", "port"),
          DATABASE,
          List.of("timeout", "query_timeout"));

  /** Matches a password before the host, up to any sign at which a driver may split it. */
  private static final Pattern LOGIN = Pattern.compile("//[^/:@?;]*:([^:/?,@]++)[^?;]*@");

  static final String IF_SILENT =
      "See that the server is running and can be reached. If it is only slow, raise 'timeout' of"
          + " the connection in weir.yml";

  private static final int MYSQL_LOCK_WAIT_TIMEOUT = 1205;
  private static final int SQLITE_BUSY = 5;

  private final Duration timeout;
  private final Duration queryTimeout;
  private final Node setting;
  private final Environment environment;
  private final String url;
  private final Properties properties = new Properties();

  public ConnectionSettings(Node setting, Environment environment) {
    this.setting = setting.kind() == Node.Kind.MAP ? setting.allowing(KEYS) : setting;
    this.environment = environment;
    Node map = setting.kind() == Node.Kind.MAP ? setting : Node.map("", List.of());
    timeout = TimeoutSetting.read(map, "timeout", Duration.ofMinutes(1), environment);
    queryTimeout = TimeoutSetting.read(map, "query_timeout", Duration.ofHours(1), environment);
    if (setting.kind() == Node.Kind.MAP && first(setting, URL).isEmpty()) {
      List<String> types = List.of("postgresql", "postgres", "greenplum");
      setting.get("type").ifPresent(type -> type.oneOf("type of database without a 'url'", types));
    }
    String given =
        urlOf(setting, environment::resolve)
            .orElseThrow(
                () -> setting.error("a connection needs a 'url', such as " + EXAMPLE + "."));
    PostgresUrl postgres = PostgresUrl.parse(given).orElse(null);
    url = postgres == null ? given.strip() : postgres.jdbc();
    if (!url.startsWith("jdbc:") || (isPostgres() && Driver.parseURL(url, null) == null)) {
      throw setting.error(
          "a connection must be a URL such as "
              + EXAMPLE
              + ", or a JDBC URL such as jdbc:mysql://host/shop.");
    }
    if (isPostgres()) {
      properties.putAll(Map.of("ApplicationName", "weir", "tcpKeepAlive", "true"));
      set("user", environment.get("PGUSER"));
      set("password", environment.get("PGPASSWORD"));
      set("sslmode", environment.get("PGSSLMODE"));
    } else if (isMySql()) {
      // Otherwise a TINYINT(1) of 7 is true, and the server rounds a FLOAT to six digits.
      properties.putAll(Map.of("tinyInt1isBit", "false", "useServerPrepStmts", "true"));
      properties.setProperty("connectTimeout", String.valueOf(2 * timeout.toMillis()));
    } else if (isSqlite()) {
      properties.setProperty("busy_timeout", String.valueOf(timeout.toMillis()));
    }
    set("user", Optional.ofNullable(postgres).map(PostgresUrl::user));
    set("password", Optional.ofNullable(postgres).map(PostgresUrl::password));
    for (Node.Entry entry : map.get("properties").map(Node::entries).orElse(List.of())) {
      properties.setProperty(entry.name(), environment.resolve(entry.value()));
    }
    set("user", first(map, USER).map(environment::resolve));
    set("password", map.get("password").map(environment::resolve));
  }

  /** Returns a connection's URL, which may be given in parts. {@code text} reads each setting. */
  public static Optional<String> urlOf(Node setting, Function<Node, String> text) {
    Optional<Node> url =
        setting.kind() == Node.Kind.MAP ? first(setting, URL) : Optional.of(setting);
    if (url.isPresent()) {
      return url.map(text);
    }
    String port = setting.get("port").map(text).map(":"::concat).orElse("");
    String database = first(setting, DATABASE).map(text).orElse("");
    return setting
        .get("host")
        .map(text)
        .map(host -> "postgresql://" + host + port + "/" + database);
  }

  private static Optional<Node> first(Node map, List<String> keys) {
    return keys.stream().flatMap(key -> map.get(key).stream()).findFirst();
  }

  private void set(String property, Optional<String> value) {
    value.ifPresent(text -> properties.setProperty(property, text));
  }

  public boolean isPostgres() {
    return url.startsWith("jdbc:postgresql:");
  }

  public boolean isMySql() {
    return url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:");
  }

  public boolean isClickHouse() {
    return url.startsWith("jdbc:clickhouse:") || url.startsWith("jdbc:ch:");
  }

  private boolean isSqlite() {
    return url.startsWith("jdbc:sqlite:");
  }

  /** Returns how long to wait for a connection or a lock. */
  public Duration timeout() {
    return timeout;
  }

  /** Returns how long a query may send nothing. */
  Duration queryTimeout() {
    return queryTimeout;
  }

  public Connection connect() {
    String failure;
    try {
      return connectInTime();
    } catch (SQLException e) {
      failure = explain(e);
    } catch (TimeoutException e) {
      failure = "no answer within " + Plural.of(timeout) + ". " + IF_SILENT;
    }
    throw WeirException.couldNotRun(
        "cannot connect to the database of " + setting.location() + ": " + failure);
  }

  /** Returns whether the server is still there. One that refuses a login is. */
  boolean answers() {
    try {
      Connection second = connectInTime();
      Watchdog.inBackground(() -> closeUnused(second));
      return true;
    } catch (SQLException e) {
      return !(e.getCause() instanceof IOException);
    } catch (TimeoutException e) {
      return false;
    }
  }

  private Connection connectInTime() throws SQLException, TimeoutException {
    java.sql.Driver driver = driver();
    CompletableFuture<Connection> connected = new CompletableFuture<>();
    Watchdog.inBackground(
        () -> {
          try {
            Connection connection = requireNonNull(driver.connect(url, properties));
            if (!connected.complete(connection)) {
              closeUnused(connection);
            }
          } catch (SQLException | RuntimeException | Error e) {
            connected.completeExceptionally(e);
          }
        });
    try {
      return connected.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof TimeoutException late) {
        throw late;
      }
      throw e.getCause() instanceof SQLException refusal ? refusal : new SQLException(e.getCause());
    }
  }

  private static void closeUnused(Connection connection) {
    try {
      connection.close();
    } catch (SQLException lost) {
      // Nothing was done on it.
    }
  }

  private java.sql.Driver driver() {
    try {
      // Asking the manager would load every driver that there is.
      return isPostgres() ? new Driver() : DriverManager.getDriver(url);
    } catch (SQLException e) {
      throw WeirException.couldNotRun(
          "%s: no JDBC driver takes this URL (%s:...). Check it, or name the driver's jar in"
              + " WEIR_CLASSPATH.",
          setting.location(), url.replaceFirst("(?s)(jdbc:\\w*).*", "$1"));
    }
  }

  /** Classifies an error by who can mend it. {@code doing} completes "cannot ...", or is empty. */
  EngineException failure(String doing, SQLException e) {
    String state = String.valueOf(e.getSQLState());
    if (state.equals("55P03")
        || (isMySql() && e.getErrorCode() == MYSQL_LOCK_WAIT_TIMEOUT)
        || (isSqlite() && e.getErrorCode() == SQLITE_BUSY)) {
      return unanswered(
          doing,
          "another session has kept it locked for "
              + Plural.of(timeout)
              + ". Run again when that session has finished, or raise 'timeout' of the connection"
              + " in weir.yml");
    }
    EngineException.Fault fault =
        state.matches("(?:08|25|28|40|5[3578]|XX)...|42501")
            ? EngineException.Fault.MACHINE
            : state.matches("(?:42|3F|0A)...")
                ? EngineException.Fault.QUERY
                : EngineException.Fault.DATA;
    return new EngineException(fault, cannot(doing) + explain(e), e);
  }

  static EngineException unanswered(String doing, String why) {
    return new EngineException(EngineException.Fault.MACHINE, cannot(doing) + why, null);
  }

  private static String cannot(String doing) {
    return doing.isEmpty() ? "" : "cannot " + doing + ": ";
  }

  private String explain(SQLException e) {
    ServerErrorMessage server =
        e instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
    String message =
        server == null
            ? String.valueOf(e.getMessage()).lines().findFirst().orElse("")
            : server.getMessage() + (server.getHint() == null ? "" : ". " + server.getHint());
    message = message.replace(url, "its URL").replaceAll("(?i)(password|pwd)=\\S+", "$1=...");
    // A driver that cannot parse a login quotes the piece at which it stopped.
    Matcher login = LOGIN.matcher(url);
    if (login.find() && !isPostgres() && message.contains(login.group(1))) {
      return "the driver cannot read the login in the URL. Give 'user' and 'password' beside 'url'";
    }
    return environment.hide(setting, message);
  }
}
