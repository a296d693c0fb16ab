package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Expect;
import dev.weir.api.Suite;
import dev.weir.api.Validation;
import dev.weir.api.Weir;
import dev.weir.core.result.RowCounts;
import dev.weir.testkit.PostgresServer;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LibraryDatabaseTest {
  @Test
  void tablesAndQueriesAreCheckedFromJava() {
    PostgresServer.Database database = PostgresServer.newDatabase();
    database.execute(
        "create table customers as select 1 as id; create table orders as select * from"
            + " generate_series(1, 3) as customer");
    Map<String, String> login =
        Map.of("user", PostgresServer.USER, "password", PostgresServer.PASSWORD);
    Suite suite =
        Suite.named("orders").column("customer", Expect.references("customers.id")).build();

    Validation table = Weir.checkTable(database.jdbcUrl(), login, "public.orders", suite);
    Validation query =
        Weir.checkQuery(
            database.jdbcUrl(), login, "select * from orders where customer = 1", suite);

    assertThat(table.check("customer_references").rows()).isEqualTo(new RowCounts(3, 0, 2));
    assertThat(query.orThrow().records()).isEqualTo(1);
  }

  @Test
  void theTimeOutIsNotTheDriversProperty() {
    Suite suite = Suite.named("orders").check(Expect.rowCount(1, null)).build();
    assertThatThrownBy(
            () ->
                Weir.checkQuery("jdbc:duckdb:", Map.of("query_timeout", "soon"), "select 1", suite))
        .hasMessageContaining("a length of time");
  }
}
