package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests tables that are built from other tables with SQL. */
class ProductTest extends OrdersFixture {
  private void product(String table, String sql, String rest) {
    project.contract(table, "from:\n  sql: |\n    " + sql + "\n" + rest);
  }

  @BeforeEach
  void deliver() {
    project.orders(1, "1,10", "2,20");
  }

  @Test
  void productsAreBuiltInOrderAndOnlyOnChange() {
    product("a", "select amount * 2 as amount from z", "");
    product("z", "select sum(amount) as amount from orders", "");
    product("fixed", "select 1 as one", "");
    project.run(0);
    assertThat(project.rows("from a")).containsExactly("60");
    project.orders(2, "3,5");
    project.run(0);
    product("a", "select amount * 3 as amount from z", "");
    project.status().exits(0).says("stale a: Its contract changed");
    project.run(0);
    project.run(0).says("Nothing new");
    assertThat(project.rows("from a")).containsExactly("105");
    assertThat(project.rows("select tables from quality.releases"))
        .containsExactly("a, fixed, orders, z", "a, orders, z", "a");
  }

  @Test
  void blockedProductKeepsItsRowsAndHoldsThoseBuiltFromIt() {
    product("total", "select sum(amount) as amount from orders", "checks: [{holds: amount < 50}]");
    product("twice", "select amount * 2 as amount from total", "");
    project.run(0);
    project.orders(2, "3,30");
    project.run(1).says("BLOCKED total", "held twice");
    project.run(1).says("BLOCKED total");
    project.status().exits(1).says("BLOCKED total");
    assertThat(project.rows("from total, twice, (select count(*) from orders)"))
        .containsExactly("30|60|3");
    product("total", "select sum(amount) as amount from orders", "");
    project.run(0);
    assertThat(project.rows("from twice")).containsExactly("120");
  }

  @Test
  void cycleIsNamed() {
    product("a", "select * from b", "");
    product("b", "select * from a", "");
    project.run(2).says("a -> b -> a");
  }

  @Test
  void quarantineHoldsTheLatestBuildOnly() {
    product(
        "big",
        "select * from orders",
        "checks: [{holds: amount > 15, on_fail: quarantine, max_failures: 5}]");
    project.run(0);
    project.orders(2, "3,1");
    project.run(0);
    assertThat(project.rows("from big")).containsExactly("2|20");
    assertThat(project.rows("select raw from quarantine.big order by raw"))
        .containsExactly("{\"id\":1,\"amount\":10}", "{\"id\":3,\"amount\":1}");
  }

  @Test
  void sumOfBigintsIsExact() {
    product("total", "select sum(9223372036854775807 - id) as total from orders", "");
    project.run(0);
    assertThat(project.rows("select total::text from total"))
        .containsExactly("18446744073709551611");
  }

  @Test
  void productWithoutRowsHasItsColumns() {
    product("none", "select * from orders where false", "");
    project.run(0);
    assertThat(project.sql("from none").exits(0).value().csv()).contains("id,amount\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from read_csv('%s/inbox/1/orders.csv')",
        "select * from '%s/inbox/1/orders.csv'",
        "copy orders to '%s/out.csv'",
        "select 1 as one; copy (select 1) to '%s/out.csv'"
      })
  void queryCanNeitherReadUncheckedFilesNorWrite(String sql) {
    product("bad", sql.formatted(project.root()), "");
    project.run(2).says("tables/bad.yml");
    assertThat(project.root().resolve("out.csv")).doesNotExist();
  }

  @Test
  void deliveredTableCannotBecomeAProduct() {
    project.run(0);
    product("orders", "select 1 as id", "");
    project.run(2).says("the lake has a delivered table named orders");
  }
}
