package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.result.Verdict;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.SuiteCheck;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DatabaseCheckTest extends DatabaseFixture {
  private static final String IN_PLACE = "checked inside PostgreSQL";

  @BeforeEach
  void fill() {
    shop.execute(
        "create schema sales",
        "create table sales.customers as select generate_series(1, 2) as id",
        "create table sales.orders (id int8, customer int, amount numeric, email text, details"
            + " jsonb, tags text[])",
        "insert into sales.orders values (1, 1, 10, 'a@b.io', '{\"n\": 1}', '{a}'), (2, 2, 20.5,"
            + " 'hush', '{\"n\": 2}', '{b,c}'), (3, 9, -900, null, '{}', null)");
  }

  private SuiteCheck suite(String contract) {
    return new SuiteCheck("shop", project.write("orders.yml", contract)).in(project);
  }

  private CallResult<Verdict> check(String contract) {
    return suite(contract).databaseTable("sales.orders").run();
  }

  private CallResult<Verdict> check(String contract, String query) {
    return suite(contract).query(query).run();
  }

  private static void assertInPlace(CallResult<Verdict> result) {
    assertThat(result.out()).contains(IN_PLACE).doesNotContain("came out");
  }

  @Test
  void aLongNumberRoundsNoneBesideIt() {
    check(
            "checks: [{between: {column: v, min: 0, strict_min: true}}]",
            "select unnest(array[1e32, 0.0000001]) as v")
        .exits(0);
  }

  @Test
  void checksReadTheOtherTablesAndTheTypesOfTheDatabase() {
    assertInPlace(
        check(
                """
                checks:
                  - references: {columns: customer, to: customers.id}
                  - holds: details ? 'n' or customer in (select id from customers)
                  - sql: select o.id, c.id from orders o left join sales.customers c on c.id = o.customer where c.id is null
                  - holds: email ~* '^A@|HUSH'
                  - in: {column: 'tags[]', values: [a, b]}
                """)
            .exits(1)
            .says("1 of 3 rows failed", "the query found 1 row", "4 failed, 1 passed"));
  }

  @Test
  void typesThatFitAndRowsSetAsideStayInTheDatabase() {
    assertInPlace(
        check(
                """
                extra_columns: ignore
                columns:
                  id: {type: int, checks: [unique]}
                  amount:
                    type: decimal(12,2)
                    checks:
                      - {between: {min: 0}, on_fail: quarantine, mostly: 0.5}
                      - sum: {min: 30.5, max: 30.5}
                """)
            .exits(0));
  }

  @Test
  void aliasesOptionalColumnsAndMissingNumbersStayInTheDatabase() {
    assertInPlace(
        check(
                """
                extra_columns: ignore
                columns:
                  total: {type: "decimal(12,2)", aliases: amount, missing: -900, checks: [{between: {min: 0}}]}
                  note: {type: text, optional: true, checks: [{in: [x]}]}
                checks: [{sum: {column: total, min: 30.5, max: 30.5}}]
                """)
            .exits(0));
  }

  @Test
  void checksSeeComputedValues() {
    check(
            """
            extra_columns: ignore
            columns:
              amount: double
              size: {type: double, compute: abs(amount), checks: [{between: {max: 100}}]}
            """)
        .exits(1)
        .says("streamed", "size = 900");
  }

  @Test
  void aValueThatDoesNotFitItsDeclaredTypeFails() {
    check("extra_columns: ignore\ncolumns: {amount: int}").exits(1).says("20.5", "streamed");
  }

  @Test
  void rowsOfAQueryAreSetAsideInTheEmbeddedEngine() {
    check(
            "checks: [{between: {column: amount, min: 0}, on_fail: quarantine, mostly: 0.5}, {min:"
                + " {column: amount, min: 10}}]",
            "table sales.orders")
        .exits(0)
        .says("streamed");
  }

  @Test
  void onlyWhatTheDatabaseCannotDoComesOut() {
    check("checks: [{json: email, where: \"details @> '{\\\"n\\\": 2}'\"}, {not_null: id}]")
        .exits(1)
        .says("1 of 1 row failed", "cannot run Java code");
    Path customers = project.write("customers.csv", "id\n1\n2\n9\n");
    suite(
            "checks: [{references: {columns: customer, to: customers.id}}, {sql: select id from"
                + " orders except select id from customers where id < 0 limit 0}]")
        .databaseTable("sales.orders")
        .table("customers", customers)
        .run()
        .exits(0)
        .says("came out");
    check("checks: [{holds: 'len(list_distinct(tags)) < 2'}]").exits(1).says("1 of 2 rows failed");
  }

  @Test
  void aBrokenCheckDoesNotSinkTheOthersOrLeak() {
    check("checks: [{holds: nothing > 0}, {not_null: email}]")
        .exits(2)
        .says("column \"nothing\" does not exist", "1 of 3 rows failed");
    String out =
        check(
                "extra_columns: keep\n"
                    + "columns: {email: {sensitive: true}}\n"
                    + "checks: [{holds: 'id = 1 or email::int > 0'}, {like: {column: email,"
                    + " pattern: 'a%'}}]")
            .exits(3)
            .says("1 of 2 rows failed")
            .out();
    assertThat(out).doesNotContain("hush");
  }

  @Test
  void sensitiveColumnsStayHiddenInTheOtherTablesOfTheDatabase() {
    String query = "checks: [{sql: select email from sales.orders}]";
    String email = "extra_columns: keep\ncolumns: {email: {sensitive: true}}\n";
    check(query).exits(1).says("hush");
    assertThat(check(email + query).exits(1).out()).doesNotContain("hush");
    table("elsewhere", email);
    assertThat(suite(query).databaseTable("sales.customers").run().exits(1).out())
        .doesNotContain("hush");
  }

  @Test
  void aValueThatPostgresCannotReadFailsLikeAnyOther() {
    check(
            "checks: [{between: {column: n, min: 1}, where: n ~* 'E'}]",
            "select unnest('{1e-999,1e1,0}'::text[]) as n")
        .exits(1)
        .says("1 of 2 rows failed", "1e-999");
  }

  @Test
  void quantilesDoNotSufferFromRounding() {
    assertInPlace(
        check(
                "checks: [{quantiles: {column: n, ranges: [{at: 0.07, min: 7, max: 7}]}}]",
                "select generate_series(1, 100) as n")
            .exits(0));
  }

  @Test
  void allChecksSeeOneSnapshot() throws SQLException {
    AtomicBoolean isDone = new AtomicBoolean();
    try (Connection connection = shop.connect();
        Statement writer = connection.createStatement()) {
      CompletableFuture<?> writing =
          CompletableFuture.runAsync(
              () -> {
                try {
                  while (!isDone.get()) {
                    writer.execute(
                        "insert into sales.customers values (0); insert into sales.orders (id)"
                            + " values (0)");
                  }
                } catch (SQLException e) {
                  throw new IllegalStateException(e);
                }
              });
      try {
        check("checks: [{same_count: sales.customers}]", "select * from sales.orders where id < 3")
            .exits(0);
      } finally {
        isDone.set(true);
        writing.join();
      }
    }
  }
}
