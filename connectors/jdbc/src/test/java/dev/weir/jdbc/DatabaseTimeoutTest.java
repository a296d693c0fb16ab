package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.fixture.SilentProxy;
import dev.weir.pipeline.fixture.SuiteCheck;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers that stop answering. Each test waits for the shortest time-out that can be set. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DatabaseTimeoutTest extends DatabaseFixture {
  private void connectTo(String url, String limits) {
    project.write("weir.yml", "connections: {shop: {url: '" + url + "', " + limits + "}}");
  }

  private String through(SilentProxy proxy) {
    return shop.jdbcUrlWithLogin().replace(":" + shop.port(), ":" + proxy.port());
  }

  private void query(String sql) {
    project.contract("orders", "from: {database: {connection: shop, query: \"" + sql + "\"}}");
  }

  /** The lock is held by another session until the first run has ended. */
  private void assertGivesUpOnALock(String url, String lock) throws SQLException {
    ProjectFolder.execute(url, "create table orders as select 1 as id");
    connectTo(url, "timeout: 1s");
    table("orders");
    project.contract("files", "from: {files: 'inbox/*/files.csv'}");
    project.deliver(1, "files", "id", "1");
    try (Connection other = DriverManager.getConnection(url);
        Statement statement = other.createStatement()) {
      statement.execute(lock);
      project.run(3).says("orders: another session has kept it locked for 1 second", "'timeout'");
    }
    assertThat(project.rows("from files")).containsExactly("1");
    project.run(0);
    assertThat(project.ids()).containsExactly("1");
  }

  @Test
  @Tag("slow")
  void aLockInPostgres() throws SQLException {
    assertGivesUpOnALock(shop.jdbcUrlWithLogin(), "begin; lock table orders");
  }

  @Test
  void aLockInSqlite() throws SQLException {
    assertGivesUpOnALock("jdbc:sqlite:" + project.root().resolve("shop.db"), "begin exclusive");
  }

  /** {@code .ci/mariadb} runs this. */
  @Test
  @Tag("slow")
  @Tag("mariadb")
  void aLockInMySql() throws SQLException {
    String url = System.getProperty("weir.mysql");
    ProjectFolder.execute(url, "drop table if exists orders");
    assertGivesUpOnALock(url, "lock tables orders write");
  }

  @Test
  @Tag("slow")
  @Tag("mariadb")
  void aQueryWithoutEndInMySql() {
    connectTo(System.getProperty("weir.mysql"), "query_timeout: 1s");
    query("select sleep(100) as id");
    project.run(3).says("sent nothing for 1 second");
  }

  @ParameterizedTest
  @CsvSource({"'', no answer within 1 second", "COPY, stopped answering"})
  @Tag("slow")
  void aServerThatHangs(String lastWords, String message) throws IOException {
    query("select 1 as id");
    try (SilentProxy proxy = new SilentProxy(shop.port(), lastWords)) {
      connectTo(through(proxy), "timeout: 1s");
      project.run(3).says(message, "raise 'timeout'");
    }
    assertThat(project.states("orders")).isEmpty();
  }

  @Test
  @Tag("slow")
  void aCheckWithoutEndIsCancelled() {
    connectTo(shop.jdbcUrlWithLogin(), "query_timeout: 1s");
    query("select pg_sleep(100)::text as id");
    Path suite = project.write("suite.yml", "checks: [not_null: id, unique: id]");
    new SuiteCheck("shop", suite)
        .in(project)
        .query("select pg_sleep(100)::text as id")
        .run()
        .exits(3)
        .says("sent nothing for 1 second", "raise 'query_timeout'");
    assertThat(
            shop.column(
                "select pid from pg_stat_activity where wait_event = 'PgSleep' and datname ="
                    + " current_database()"))
        .isEmpty();
  }

  @Test
  @Tag("slow")
  void aQueryWithoutEndInAnEmbeddedDatabase() {
    connectTo("jdbc:sqlite::memory:", "query_timeout: 1s");
    query("with recursive n(i) as (select 1 union all select i from n) select max(i) as id from n");
    project.run(3).says("sent nothing for 1 second");
  }

  @Test
  @Tag("slow")
  void aReadGoesOnWhileRowsArriveOrTheServerIsThere() {
    // Each row is longer than the server's buffer, so it is sent at once.
    String rows =
        "select id, repeat('x', 20000) || pg_sleep(%s) as text from generate_series(1, %d) id";
    connectTo(shop.jdbcUrlWithLogin(), "query_timeout: 1s");
    query(rows.formatted("0.2", 7));
    project.run(0);
    assertThat(project.ids()).hasSize(7);
    connectTo(shop.jdbcUrlWithLogin(), "timeout: 1s");
    query(rows.formatted("1.3", 1));
    project.run(0);
    assertThat(project.ids()).hasSize(1);
  }

  @Test
  @Tag("slow")
  void aCatalogThatHangs() throws IOException {
    project.contract("files", "from: {files: 'inbox/*/files.csv'}");
    try (SilentProxy proxy = new SilentProxy(shop.port(), "BEGIN")) {
      project.write("weir.yml", "catalog: " + through(proxy) + "&socketTimeout=1");
      project.run(3).says("did not answer in time", "socketTimeout");
    }
  }

  @Test
  void aLimitMustBeALengthOfTime() {
    query("select 1");
    connectTo(shop.jdbcUrlWithLogin(), "timeout: 0");
    project.run(2).says("weir.yml:1", "from 1s to 7d");
  }
}
