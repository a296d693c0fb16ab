package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.notify.fixture.WebhookReceiver;
import dev.weir.testkit.PostgresServer;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands on a database. The tests of weir-jdbc cover the rest. */
class DatabaseCommandTest {
  private final PostgresServer.Database shop = PostgresServer.newDatabase();
  private CommandLineProject project;

  @BeforeEach
  void connect(@TempDir Path folder) {
    project = new CommandLineProject(folder);
    project.write("weir.yml", "connections: {shop: '" + shop.jdbcUrlWithLogin() + "'}");
  }

  private CommandLineProject.Result check(String contract, String... data) {
    String[] target = data.length > 0 ? data : new String[] {"shop", "--db-table", "sales.orders"};
    return project.weir(
        Stream.concat(
                Stream.of("check", "--suite", project.write("orders.yml", contract).toString()),
                Stream.of(target))
            .toArray(String[]::new));
  }

  @Test
  void takesAUrlOrAConnectionAndATableOrAQuery() {
    shop.execute(
        "create schema sales",
        "create table sales.orders (id int8, amount numeric)",
        "insert into sales.orders values (1, 10), (2, 20.5), (3, -900)");
    String suite = "checks: [{between: {column: amount, min: 0}}]";
    assertThat(check(suite, shop.uri(), "--db-table", "sales.orders", "--json").exits(1).out())
        .contains("-900")
        .doesNotContain(PostgresServer.PASSWORD);
    check(suite, shop.jdbcUrlWithLogin(), "--table", "SALES.\"orders\"").exits(1);
    assertInPlace(
        check(suite, "shop", "--query", "select * from sales.orders where id < 3; -- the good ones")
            .exits(0));
    check("from: {database: {connection: shop, table: sales.orders}}\n" + suite, "shop")
        .exits(1)
        .says("sales.orders");
    check(suite, "shop").exits(2).says("--db-table");
    check(suite, "shop", "--db-table", "orders").exits(2).says("sales.orders");
    check(suite, "orders.csv", "--table", "orders").exits(2).says("need a database");
    assertThat(
            check(
                    suite,
                    shop.uri().replace(PostgresServer.PASSWORD, "wrong/one"),
                    "--db-table",
                    "t")
                .exits(3)
                .says("password authentication failed")
                .err())
        .doesNotContain("wrong/one");
  }

  private static void assertInPlace(CommandLineProject.Result result) {
    assertThat(result.out()).contains("checked inside PostgreSQL").doesNotContain("came out");
  }

  @Test
  void aBlockThatIsReadAnewByEachRunAlertsOnce() {
    shop.execute("create table orders (id int)", "insert into orders values (null)");
    project.contract(
        "orders",
        "from: {database: {connection: shop, table: orders, incremental: true}}\n"
            + "checks: [not_null: id]");
    try (WebhookReceiver hook = new WebhookReceiver()) {
      project.write(
          "weir.yml", project.read("weir.yml") + "\nnotify: {webhook: '" + hook.url() + "'}");
      project.run(1);
      shop.execute("insert into orders values (2)");
      assertThat(project.run(1).err()).isEmpty();
      assertThat(project.states("orders")).hasSize(2);
      assertThat(hook.each("/event")).containsExactly("block");
    }
    assertThat(project.read("lake/docs/tables/orders.html"))
        .contains("Each run reads it from shop.");
  }
}
