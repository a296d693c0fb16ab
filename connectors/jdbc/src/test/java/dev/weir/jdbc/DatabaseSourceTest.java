package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.ExitCode;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.testkit.PostgresServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseSourceTest extends DatabaseFixture {
  private void customersAndOrders() {
    shop.execute(
        "create table customers (id int primary key)",
        "create table orders (id int primary key, customer int, amount int)");
    table("customers");
    table("orders", "extra_columns: keep", "columns:", "  amount: {checks: [{between: {min: 0}}]}");
  }

  @Test
  void variableOfAQueryIsFilledInButNeverShownOrStored() throws IOException {
    String from = "from: {database: {connection: shop, query: \"select %s as v\"}}";
    project.contract("salted", from.formatted("length(concat('${env:SHOP_PASSWORD}'))"));
    project.run(0);
    assertThat(project.rows("select v from salted"))
        .containsExactly("" + PostgresServer.PASSWORD.length());
    project.contract("salted", from.formatted("'${env:SHOP_PASSWORD}'::int"));
    CallResult<?> failed = project.run().says("${env:SHOP_PASSWORD}");
    assertThat(failed.out() + failed.err()).doesNotContain(PostgresServer.PASSWORD);
    assertThat(project.docs()).isNotEmpty();
    for (Path file : project.files("lake").keySet()) {
      assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
          .doesNotContain(PostgresServer.PASSWORD);
    }
  }

  @Test
  void aWholeSnapshotStandsForTheTable() {
    shop.execute("create table orders as select generate_series(1, 3) as id");
    table("orders");
    project.status().says("Nothing has been published yet");
    project.run(0);
    // The same rows in another order are no news.
    shop.execute("update orders set id = 1 where id = 1");
    project.run(0);
    assertThat(project.releases()).containsExactly("1");

    shop.execute("delete from orders where id = 2", "insert into orders values (4)");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "3", "4");

    shop.goDown();
    table("orders", "columns: {id: text}");
    project.replay("orders").exits(0);
    assertThat(project.rows("select id || '!' from orders order by 1"))
        .containsExactly("1!", "3!", "4!");
  }

  @Test
  void tablesOfAConnectionPublishTogetherOnceTheRowIsCorrected() {
    customersAndOrders();
    shop.execute("insert into customers values (1)", "insert into orders values (1, 1, 5)");
    project.run(0);
    shop.execute("insert into customers values (2)", "insert into orders values (2, 2, -5)");
    project.run(1).says("Correct the rows in the database");
    project.run(1);
    assertThat(project.rows("select id from customers")).containsExactly("1");
    assertThat(project.states("orders")).containsExactly("published", "blocked");

    shop.execute("update orders set amount = 5 where id = 2");
    project.run(0);
    assertThat(project.rows("select count(*) from orders o join customers c on c.id = o.customer"))
        .containsExactly("2");
    assertThat(project.releases()).containsExactly("1", "2");
  }

  @Test
  void aSkippedSnapshotIsToldOfAndReadAgainUnderAnotherContract() {
    customersAndOrders();
    shop.execute("insert into orders values (1, 1, 5)");
    project.run(0);
    shop.execute("insert into orders values (2, 1, -5)");
    project.run(1);
    project.skip("3").exits(0);
    project.run(0).says("orders: the database still has the rows of", "which was skipped");
    assertThat(project.ids()).containsExactly("1");

    table("orders");
    assertThat(project.run(0).out()).doesNotContain("skipped");
    assertThat(project.ids()).containsExactly("1", "2");
    table("orders", "description: edited");
    project.run(0);
    assertThat(project.states("orders")).containsExactly("published", "skipped", "published");
  }

  @Test
  void aDatabaseThatIsDownStopsOnlyItsTables() throws IOException {
    customersAndOrders();
    project.contract("files", "from: {files: 'inbox/*/files.csv'}");
    project.deliver(1, "files", "id", "1");
    shop.goDown();
    assertThat(project.run(3).says("cannot connect").out()).doesNotContain(PostgresServer.PASSWORD);
    assertThat(project.rows("select id from files")).containsExactly("1");
    project.status().says("cannot connect");

    shop.comeBack();
    project.run(0);
    shop.goDown();
    project.status().exits(0);
    assertThat(project.docs()).isNotEmpty();
    for (Path file : project.files("lake").keySet()) {
      assertThat(new String(Files.readAllBytes(file), UTF_8))
          .doesNotContain(PostgresServer.PASSWORD);
    }
  }

  @Test
  @Tag("slow")
  void noReleaseHasAChildWithoutItsParentWhileAWriterWorks() throws Exception {
    shop.execute(
        "create table a_parents (id serial primary key)",
        "create table children (id serial, parent int)",
        "create table z_parents (id int)");
    table("a_parents", "load: merge", "key: id");
    table("children", "load: append");
    table("z_parents");
    AtomicBoolean isDone = new AtomicBoolean();
    Runnable writer =
        () -> {
          try (Connection connection = shop.connect();
              Statement statement = connection.createStatement()) {
            while (!isDone.get()) {
              statement.execute(
                  "with p as (insert into a_parents default values returning id), z as (insert into"
                      + " z_parents select id from p) insert into children (parent) select id from"
                      + " p; select pg_sleep(random() / 50)");
            }
          } catch (SQLException e) {
            throw new IllegalStateException(e);
          }
        };
    ExecutorService writers = Executors.newFixedThreadPool(3);
    List<Future<?>> work =
        Stream.<Future<?>>generate(() -> writers.submit(writer)).limit(3).toList();
    String counts =
        "select (from a_parents select count(*)), (from children select count(*)), (from z_parents"
            + " select count(*)), (from children join a_parents p on p.id = parent select"
            + " count(distinct parent))";
    try {
      for (int run = 0; run < 4; run++) {
        project.run(0);
        assertThat(project.rows(counts).get(0)).matches("(\\d+)(\\|\\1){3}");
      }
    } finally {
      isDone.set(true);
      writers.shutdown();
    }
    for (Future<?> each : work) {
      each.get();
    }
    project.run(0);
    String total = shop.column("select count(*) from children").get(0);
    assertThat(project.rows(counts)).containsExactly(String.join("|", total, total, total, total));
    assertThat(project.releases()).hasSizeGreaterThan(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"table: orders", "query: select id from recent"})
  void aTableThatIsReloadedMeanwhileDoesNotLookEmpty(String rows) {
    customersAndOrders();
    shop.execute("create view recent as select * from orders");
    project.contract("orders", "from: {database: {connection: shop, " + rows + "}}");
    shop.execute("insert into orders values (1, 1, 1)");
    project.runPausedAt(
        "Keeping shop/customers",
        () ->
            assertThatThrownBy(() -> shop.execute("set lock_timeout = 50", "truncate orders"))
                .hasMessageContaining("lock timeout"));
    assertThat(project.ids()).containsExactly("1");
  }

  @Test
  void aRunThatDiesAfterItsSnapshotLosesAndRepeatsNothing() {
    shop.execute("create table orders as select 1 as id");
    table("orders", "load: append");
    for (String step : List.of("Keeping", "Publishing", "Checking")) {
      assertThatThrownBy(
              () ->
                  project.runPausedAt(
                      step,
                      () -> {
                        throw new AssertionError("killed");
                      }))
          .hasMessage("killed");
      shop.execute("insert into orders select max(id) + 1 from orders");
    }
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3", "4");
  }

  @Test
  void aConnectionThatDropsMidwayTakesNothing() {
    customersAndOrders();
    assertThat(project.runPausedAt("Keeping shop/orders", shop::goDown).exitCode())
        .isEqualTo(ExitCode.COULD_NOT_RUN);
    assertThat(project.rows("select * from quality.deliveries")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {connection: shop, table: ordres}                      | | Did you mean 'orders'
          {connection: shpo, table: orders}                      | | Did you mean 'shop'
          {connection: shop, query: select nothing from orders}  | | column "nothing" does not exist
          {connection: shop}                                     | | either a 'table' or a 'query'
          {connection: shop, table: orders, incremental: true}   | load: replace | would drop all earlier rows
          {connection: shop, table: orders, incremental: false}  | load: append | would add all rows again
          """)
  void aWrongContractSaysWhy(String database, String more, String message) {
    shop.execute("create table orders (id int)");
    project.contract("orders", "from: {database: " + database + "}\n" + Objects.toString(more, ""));
    project.run(2).says(message);
  }

  @Test
  void aQueryCannotWrite() {
    shop.execute("create sequence numbers");
    project.contract(
        "orders", "from: {database: {connection: shop, query: \"select nextval('numbers')\"}}");
    project.run(3).says("read-only");
  }

  @Test
  @Tag("slow")
  @Tag("mariadb")
  void aTableIsNotSwappedDuringAReadInMySql() {
    String url = System.getProperty("weir.mysql");
    project.write("weir.yml", "connections: {shop: '" + url + "'}");
    ProjectFolder.execute(url, "drop table if exists customers, orders, standby, gone");
    for (String name : List.of("customers", "orders", "standby")) {
      ProjectFolder.execute(url, "create table " + name + " as select 1 as id");
    }
    table("customers");
    table("orders");
    String swap = "rename table orders nowait to gone, standby to orders";
    project.runPausedAt(
        "Keeping shop/orders",
        () ->
            assertThatThrownBy(() -> ProjectFolder.execute(url, swap))
                .hasMessageContaining("Lock"));
    assertThat(project.ids()).containsExactly("1");
  }

  private PipelineProject after(int hours) {
    Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofHours(hours));
    return new PipelineProject(project.root(), project.environment(), clock);
  }

  @Test
  @Tag("slow")
  void aReadThatFindsNothingNewMeetsNoDeadline() {
    shop.execute("create table orders as select 1 as id");
    table("orders", "due: {every: 1d}");
    String connections = project.read("weir.yml");
    project.usePostgres();
    project.write("weir.yml", project.read("weir.yml") + connections);
    project.run(0);
    after(25).run(0).says("orders is late");
    after(25).readiness().exits(1).says("Find out why its source has nothing new");
    shop.execute("insert into orders values (2)");
    after(26).run(0);
    after(49).readiness().exits(0);
    after(51).readiness().exits(1);
  }
}
