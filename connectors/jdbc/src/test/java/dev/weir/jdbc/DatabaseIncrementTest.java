package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseIncrementTest extends DatabaseFixture {
  private void incremental(String source, String... lines) {
    project.contract(
        "orders",
        "from: {database: {connection: shop, "
            + source
            + ", incremental: true}}\n"
            + String.join("\n", lines));
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "table: orders|",
        "table: orders|key: id",
        "table: as_view|",
        "query: 'select * from orders;'|"
      })
  void takesEachRowOnceHoweverLateItCommits(String source, String key) throws SQLException {
    shop.execute(
        "create table orders (id int)",
        "create view as_view as table orders",
        "insert into orders values (1)");
    incremental(source, Objects.toString(key, ""));
    try (Connection slow = shop.connect()) {
      execute(
          slow,
          "begin; insert into orders values (2); savepoint inner_one; insert into orders values"
              + " (3); release inner_one");
      shop.execute("insert into orders values (4)");
      project.run(0);
      project.run(0);
      shop.execute("insert into orders values (5)");
      project.run(0);
      execute(slow, "commit");
    }
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3", "4", "5");
    assertThat(delivered("orders")).containsExactly("2", "1", "2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "vacuum full freeze orders",
        "update orders set id = id",
        "alter table orders alter id type bigint",
        "alter table orders add later int default 7",
        "create table copy as table orders; drop table orders; alter table copy rename to orders"
      })
  void rewritingATableAppendsNothingTwice(String rewrite) {
    shop.execute("create table orders (id int)", "insert into orders values (1), (1), (null)");
    incremental("table: orders", "extra_columns: keep");
    project.run(0);
    shop.execute(rewrite, "insert into orders values (1), (2)");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "1", "1", "2", "null");
  }

  @Test
  void equalRowsAndPurgedRowsAreKept() {
    shop.execute("create table orders (id int)");
    table("orders", "load: append");
    for (String change :
        List.of(
            "insert into orders values (1)",
            "insert into orders values (1)",
            "truncate orders; insert into orders values (2)")) {
      shop.execute(change);
      project.run(0);
    }
    assertThat(project.ids()).containsExactly("1", "1", "2");
  }

  @Test
  void aMergeTakesUpdatesAndAttachedPartitions() {
    shop.execute(
        "create table orders (id int, amount int) partition by range (id)",
        "create table low partition of orders for values from (0) to (10)",
        "create table high as select 10 as id, 0 as amount",
        "insert into orders values (1, 1), (2, 2)");
    incremental("table: orders", "key: id");
    project.run(0);
    shop.execute("update orders set amount = 9 where id = 1");
    project.run(0);
    shop.execute(
        "update orders set amount = 1 where id = 1",
        "alter table orders attach partition high for values from (10) to (20)");
    project.run(0);
    assertThat(project.rows("from orders order by id")).containsExactly("1|1", "2|2", "10|0");
    assertThat(delivered("orders")).containsExactly("2", "1", "2");
  }

  @ParameterizedTest
  @CsvSource({"key: id, 1|9;2|2", "redelivery: append, 1|1;1|9;2|2"})
  void aChangedRowIsNotAppendedAgainUnlessTheContractSaysSo(String choice, String rows) {
    shop.execute(
        "create table orders (id int primary key, amount int)", "insert into orders values (1, 1)");
    incremental("table: orders");
    project.run(0);
    shop.execute("update orders set amount = 9", "insert into orders values (2, 2)");
    project.run(1).says("1 row of the source changed", "key: [id]");
    incremental("table: orders", choice);
    project.run(0);
    assertThat(String.join(";", project.rows("from orders order by all"))).isEqualTo(rows);
  }

  @Test
  void aChangedRowIsFoundByTheAliasOfItsKey() {
    shop.execute(
        "create table orders (id int primary key, amount int)", "insert into orders values (1, 1)");
    incremental("table: orders", "columns: {nr: {type: int, aliases: [id]}, amount: int}");
    project.run(0);
    shop.execute("update orders set amount = 9");
    project.run(1).says("1 row of the source changed", "key: [nr]");
  }

  @Test
  void aRollbackHoldsTheTableUntilItIsReplayed() {
    shop.execute("create table orders as select 1 as id");
    table("orders", "load: append");
    project.run(0);
    shop.execute("insert into orders values (2)");
    project.run(0);
    project.rollback(1).exits(0);
    shop.execute("insert into orders values (3)");
    project.run(1);
    assertThat(project.ids()).containsExactly("1");
    project.replay("orders").exits(0);
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3");
  }

  @Test
  void aBlockedIncrementIsReadAgainAndASkippedOneIsNot() {
    shop.execute("create table orders (id int primary key)", "insert into orders values (1)");
    table("orders", "load: append", "columns: {id: {checks: [{between: {min: 0}}]}}");
    project.run(0);
    shop.execute("insert into orders values (2), (-3)");
    project.run(1);
    shop.execute("update orders set id = 3 where id = -3");
    project.run(0);
    shop.execute("insert into orders values (-4)");
    project.run(1);
    project.skip("4").exits(0);
    shop.execute("insert into orders values (5)", "delete from orders where id = 1");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3", "5");
  }

  @Test
  @Tag("slow")
  void anAcceptedIncrementIsLoadedOnce() {
    shop.execute("create table orders (id int primary key)", "insert into orders values (1)");
    table("orders", "load: append", "columns: {id: {checks: [{between: {min: 0}}]}}");
    project.run(0);
    shop.execute("insert into orders values (-2)");
    project.run(1);
    shop.execute("insert into orders values (3)");
    project.accept("2").exits(0);
    project.run(0);
    project.replay("orders").exits(0);
    assertThat(project.ids()).containsExactly("-2", "1", "3");
  }
}
