package dev.weir.lake.catalog.database;

import static java.util.Objects.requireNonNull;

import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.config.PostgresUrl;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** Keeps the catalog on the PostgreSQL server that {@code catalog} in {@code weir.yml} names. */
final class PostgresBackend implements CatalogBackend {
  private static final String EXAMPLE = "postgresql://weir:${env:PASSWORD}@host:5432/lake";

  private final Node setting;
  private final Environment environment;
  private final String url;
  private final Properties properties = new Properties();

  PostgresBackend(Node setting, Environment environment) {
    this.setting = setting;
    this.environment = environment;
    Node address =
        setting.kind() == Node.Kind.MAP
            ? setting.allowing(List.of("url", "user", "password")).require("url")
            : setting;
    properties.setProperty("ApplicationName", "weir");
    properties.setProperty("socketTimeout", "120");
    PostgresUrl parts = PostgresUrl.parse(environment.resolve(address)).orElse(null);
    if (parts == null) {
      throw address.error(
          "'catalog' must be a PostgreSQL URL, such as "
              + EXAMPLE
              + ". Without it, the catalog is SQLite in the lake's folder.");
    }
    url = parts.jdbc();
    if (Driver.parseURL(url, null) == null) {
      throw address.error("the URL of 'catalog' is malformed. Write it like " + EXAMPLE + ".");
    }
    login("user", parts.user());
    login("password", parts.password());
  }

  private void login(String key, @Nullable String inUrl) {
    setting
        .get(key)
        .map(environment::resolve)
        .or(() -> Optional.ofNullable(inUrl))
        .ifPresent(value -> properties.setProperty(key, value));
  }

  @Override
  public Connection connect() throws SQLException {
    return requireNonNull(new Driver().connect(url, properties));
  }

  /** The server ends the transaction of a run whose heartbeat stops, and so frees its locks. */
  @Override
  public void begin(Connection connection) throws SQLException {
    CatalogDatabase.execute(
        connection,
        "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = "
            + 2 * Lease.TERM.toMillis());
  }

  /** Only without auto-commit does the driver stream a large result. */
  @Override
  public void beginSnapshot(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    CatalogDatabase.execute(
        connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY");
  }

  /** After an error, a bare COMMIT rolls back and reports success. */
  @Override
  public String commit() {
    return "SELECT 1; COMMIT";
  }

  @Override
  public boolean mayHaveCommitted(SQLException failure) {
    return isLost(failure);
  }

  /** The heartbeat uses the main connection, so that a live run's transaction is never idle. */
  @Override
  public void heartbeat(Connection main, String sql, String holder) throws SQLException {
    CatalogDatabase.execute(main, sql, holder);
  }

  @Override
  public String now() {
    return "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)";
  }

  @Override
  public String tablesNamed() {
    return "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?";
  }

  @Override
  public String lockOut() {
    return "SELECT 1 FROM pg_advisory_xact_lock(hashtext('weir_lake'))";
  }

  @Override
  public String text() {
    return "TEXT COLLATE \"C\"";
  }

  @Override
  public String name() {
    return "the PostgreSQL catalog of " + setting.location();
  }

  @Override
  public String explain(SQLException failure) {
    if (failure.getCause() instanceof SocketTimeoutException) {
      return "it did not answer in time. See that the server is running, and that no session keeps"
          + " Weir's tables locked. To wait longer than 120 seconds, add ?socketTimeout=SECONDS to"
          + " its URL";
    }
    String message =
        environment.hide(
            setting, String.valueOf(failure.getMessage()).lines().findFirst().orElse(""));
    return isLost(failure) ? "the connection was lost (" + message + ")" : message;
  }

  /** The codes mean an undefined table, an undefined column, and an INSERT with too many values. */
  @Override
  public boolean isSchemaMismatch(SQLException failure) {
    return String.valueOf(failure.getSQLState()).matches("42P01|42703|42601");
  }

  private static boolean isLost(SQLException failure) {
    return String.valueOf(failure.getSQLState()).matches("08003|08006|08007|08S01|57P0[12]|25P03");
  }

  @Override
  public boolean isCorrupt(SQLException failure) {
    return String.valueOf(failure.getSQLState()).matches("XX00[12]");
  }

  @Override
  public String tables() {
    return "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1";
  }

  /** The server's files are its own care. It reports a broken page to the query that reads it. */
  @Override
  public void checkIntegrity(Connection connection) {}

  /** The planner's statistics hold sample values, so they are taken again too. */
  @Override
  public void vacuum(Connection connection, List<String> tables) throws SQLException {
    for (String table : tables) {
      CatalogDatabase.execute(connection, "VACUUM (FULL, ANALYZE) " + table);
    }
  }

  @Override
  public boolean isMissing() {
    return false;
  }
}
