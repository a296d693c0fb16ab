package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.OrdersFixture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Published rows are judged again when a check, or a table that it reads, changes. */
class ReviewTest extends OrdersFixture {
  private static final String PLAIN =
      "from: {files: 'inbox/*/orders.csv'}\ncolumns: {id: int, amount: int}\n";

  private void checks(String... checks) {
    project.contract("orders", PLAIN + "checks: [" + String.join(", ", checks) + "]\n");
  }

  private CallResult<?> ready(int exit) {
    return project.readiness("orders").exits(exit);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{name: rule, between: {column: amount, max: 10}}",
        "{name: rule, unique: id}",
        "{name: rule, holds: amount < 10, on_fail: quarantine}"
      })
  void aCheckThatOldRowsFailKeepsTheTableFromBeingReadyButBlocksNothing(String check) {
    checks();
    project.orders(1, "1,50", "1,5");
    project.run(0);
    checks(check);
    ready(1).says("has not judged");
    project.run(0).says("judged again", "is not ready");
    assertThat(project.failingRows("orders", "rule").exits(0).out()).contains("50");
    project.orders(2, "2,5");
    project.run(0).says("is not ready");
    ready(1).says("do not meet rule");
    checks("{between: {column: amount, max: 50}}");
    project.run(0).says("Nothing new");
    ready(0);
  }

  @Test
  void limitsAndMeasuresStayThoseOfOneDelivery() {
    checks();
    project.orders(1, "1,50");
    project.orders(2, "2,50", "3,1");
    project.run(0);
    checks("{holds: amount < 10, max_failures: 1}", "{row_count: {min: 2, max: 2}}");
    project.run(0);
    ready(0);
    checks("{row_count: {min: 3}}", "{increasing: id}");
    project.run(0).says("id_increasing will judge the next delivery");
    ready(1).says("row_count");
  }

  @Test
  void aCheckOnANewColumnWaitsForADeliveryThatHasIt() {
    checks();
    project.orders(1, "1,50");
    project.run(0);
    project.contract(
        "orders", PLAIN.replace("int}", "int, note: {type: text, checks: [not_null]}}"));
    project.run(0).says("will judge the next delivery");
    ready(0);
    project.deliver(2, "orders", "id,amount,note", "2,5,x");
    project.run(0);
    ready(1).says("note_not_null", "where");
  }

  @Test
  void theTwoSidesOfAReconciliationMayComeInEitherOrder() {
    checks("{same_count: ledger}");
    project.contract("ledger", PLAIN.replace("orders", "ledger"));
    project.orders(1, "1,1");
    project.deliver(1, "ledger", "id,amount", "1,1");
    project.run(0);
    project.deliver(2, "ledger", "id,amount", "2,1");
    project.run(0).says("same_count");
    ready(1);
    project.orders(2, "2,1");
    project.run(0);
    ready(0);
    project.orders(3, "3,1");
    project.run(1);
    project.deliver(3, "ledger", "id,amount", "3,1");
    project.run(0);
    ready(0);
  }

  @Test
  void aReconciliationThatFormatOneLeftBrokenIsNotReady() {
    checks("{same_count: ledger}");
    project.contract("ledger", PLAIN.replace("orders", "ledger"));
    project.orders(1, "1,1");
    project.deliver(1, "ledger", "id,amount", "1,1");
    project.run(0);
    project.alterCatalog("DELETE FROM weir_bases");
    ready(0);
    checks();
    project.deliver(2, "ledger", "id,amount", "2,1");
    project.run(0);
    checks("{same_count: ledger}");
    project.alterCatalog("DELETE FROM weir_bases");
    ready(1).says("do not meet same_count");
  }

  @Test
  void commentsAndDescriptionsRebuildNothing() {
    checks();
    project.write("weir.yml", "define: {small: {holds: '{column} < 99'}}\n");
    project.contract(
        "copy", "from: {sql: 'select id from orders'}\ncolumns: {id: {checks: [small]}}\n");
    project.orders(1, "1,1");
    project.run(0);
    project.write("weir.yml", "define: {small: {holds: '{column} < 99 -- ok', description: x}}\n");
    project.contract(
        "copy",
        """
        # The ids.
        description: Ids
        columns:
          id: {description: An id, checks: [small]}
        from:
          sql: |
            select id -- it's the key
            from /* all */ orders
        """);
    project.readiness().exits(0);
    project.run(0).says("Nothing new");
  }

  @Test
  void aDeliveryIsJudgedWithTheProductThatItWouldGive() {
    checks("{name: budget, sql: 'from totals where total > 100'}");
    project.contract("totals", "from: {sql: 'select sum(amount)::int as total from orders'}\n");
    project.orders(1, "1,10");
    project.orders(2, "2,20");
    project.orders(3, "3,500");
    project.run(1).says("budget");
    assertThat(project.states("orders")).containsExactly("published", "published", "blocked");
    assertThat(project.rows("from totals")).containsExactly("30");
    project.orders(3, "3,5");
    project.run(0);
    assertThat(project.rows("from totals")).containsExactly("35");
    project.readiness().exits(0);
    project.replay("orders").exits(0);
  }

  @Test
  void aProductThatCannotFollowIsNamedInTheBlock() {
    checks("{same_count: copy}");
    project.contract("copy", "from: {sql: 'from orders'}\nchecks: [{holds: amount < 100}]\n");
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, "2,500");
    project.run(1).says("copy would keep its last rows");
    assertThat(project.ids()).containsExactly("1");
  }

  @Test
  void aRowFindsAParentThatItsOwnDeliveryAddsToAProduct() {
    checks("{references: {columns: amount, to: ids.id}, on_fail: quarantine, mostly: 0.5}");
    project.contract("ids", "from: {sql: 'select id from orders'}\n");
    project.orders(1, "1,2", "2,1", "3,9");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2");
    ready(0);
  }

  @Test
  void aProductIsJudgedAgainWhenAnotherInputChangesItsChild() {
    checks();
    project.contract("rates", PLAIN.replace("orders", "rates") + "load: replace\n");
    project.contract(
        "paid", "from: {sql: 'from orders'}\nchecks: [{sql: 'from totals where total > 100'}]\n");
    project.contract(
        "totals",
        "from: {sql: 'select sum(p.amount * r.amount)::int total from paid p, rates r'}\n");
    project.orders(1, "1,10");
    project.deliver(1, "rates", "id,amount", "1,2");
    project.run(0);
    project.run(0).says("Nothing new");
    project.deliver(2, "rates", "id,amount", "1,20");
    project.run(1);
    assertThat(project.rows("from totals")).containsExactly("20");
    project.status("paid").exits(1);
  }
}
