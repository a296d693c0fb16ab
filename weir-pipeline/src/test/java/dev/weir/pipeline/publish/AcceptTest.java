package dev.weir.pipeline.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests publishing a blocked delivery on the record. */
class AcceptTest extends OrdersFixture {
  private static final String BARE =
      "from: {files: 'inbox/*/orders.csv'}\ncolumns: {id: int, amount: int}\n";

  private void blockSecond(String contract, String... rows) {
    project.contract("orders", contract);
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, rows);
    project.run(1);
  }

  private List<String> decisions() {
    return project.rows(
        "select delivery, reason, release, details from quality.decisions where kind = 'accept'");
  }

  @Test
  void itPublishesWhatWasHeldAndAReplayHonoursIt() {
    project.contract("total", "from: {sql: 'select sum(amount) as n from orders'}\n");
    blockSecond(ProjectFolder.ORDERS, "2,-5");
    project.orders(3, "3,30");
    project.run(1).says("accept 2 --reason");

    project.accept("inbox/2/orders.csv").exits(0).says("FAILED, accepted amount_between");

    assertThat(project.rows("select n from total")).containsExactly("35");
    assertThat(decisions())
        .containsExactly(
            "2|known|2|Published inbox/2/orders.csv although it failed amount_between.");
    assertThat(
            project.rows(
                "select status from quality.results where delivery = 2 and release = 2 and"
                    + " rows_failed > 0"))
        .containsExactly("accepted");
    assertThat(project.docs()).contains("Failed and accepted", "Reason: known");
    project.readiness().exits(0);
    project.rollback(1).exits(0);
    project.accept("2").exits(2).says("undone", "replay orders");
    project.replay("orders").exits(0).says("FAILED, accepted");
    project.readiness().exits(0);
    project.orders(4, "4,-5");
    project.run(1);
  }

  @Tag("slow")
  @Test
  void itCoversNeitherANewFailureNorAChangedCheck() {
    blockSecond(ProjectFolder.ORDERS, "2,-5");
    project.contract("orders", ProjectFolder.ORDERS + "checks: [{holds: id < 2}]\n");

    project.accept("2").exits(1).says("FAILED amount_between", "Nothing is accepted of delivery 2");
    assertThat(decisions()).isEmpty();
    project.contract("orders", ProjectFolder.ORDERS);
    project.run(1);
    project.accept("2").exits(0);

    project.contract("orders", ProjectFolder.ORDERS.replace("min: 0", "min: 1"));
    project.replay("orders").exits(1);
  }

  @Tag("slow")
  @Test
  void aQueryOfTheWholeTableBlocksOnlyNewViolations() {
    blockSecond(
        BARE + "checks: [{name: positive, sql: select * from orders where amount < 0}]\n", "2,-5");
    project.accept("2").exits(0);
    project.orders(3, "3,30");
    project.run(0).says("FAILED, accepted positive");
    project.readiness().exits(0);
    project.replay("orders").exits(0);
    project.orders(4, "4,-5");
    project.run(1);
  }

  @Test
  void recordsBeyondTheirLimitsGoToQuarantine() {
    blockSecond(
        BARE + "checks: [{holds: amount > 0, on_fail: quarantine}]\n", "2,-5", "x,1", "3,30");

    project.accept("2").exits(0).says("3 delivered = 1 loaded + 2 quarantined", "readmit orders");

    project.replay("orders").exits(0);
    assertThat(project.ids()).containsExactly("1", "3");
    assertThat(project.rows("select line from quarantine.orders order by 1"))
        .containsExactly("2", "3");
  }

  @Tag("slow")
  @Test
  void linkedDeliveriesAreAcceptedTogether() {
    project.contract(
        "lines",
        """
        from: {files: 'inbox/*/lines.csv'}
        columns: {id: {type: int, checks: [references: orders.id]}}
        """);
    project.contract("orders", ProjectFolder.ORDERS);
    project.orders(1, "1,-10");
    project.deliver(1, "lines", "id", "1", "7");
    project.run(1);

    project.accept("1").exits(2).says("it is held");
    project.accept("2").exits(1).says("accept 1 2 --reason known");
    assertThat(decisions()).isEmpty();
    project.accept("1", "2").exits(0);

    assertThat(decisions()).hasSize(2);
    project.readiness().exits(0);
  }

  @Test
  void aProductAndAnEmptyReasonAreRefused() {
    project.contract("orders", BARE);
    project.contract("total", "from: {sql: 'select 1 as n from orders'}\nchecks: [holds: n = 2]\n");
    project.orders(1, "1,10");
    project.run(1).says("warn_until");

    project.accept("total").exits(2).says("is a product", "warn_until");
    assertThatThrownBy(() -> AcceptRequest.operator(project.settings(), " "))
        .hasMessageContaining("reason is empty");
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"append", "merge", "replace"})
  void aKeyIsNeverPassedOver(String load) {
    blockSecond(BARE + "key: id\nload: " + load + "\n", "2,1", "2,2");
    project.accept("2").exits(2).says("key must be present and unique", "skip 2");
    project.orders(2, ",1", "2,2");
    assertThat(project.run(1).out()).doesNotContain(" accept ");
    project.accept("3").exits(2).says("key must be present and unique");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "csv|id,amount;1,10;2",
        "csv|id,amount;1,10;2,-",
        "jsonl|{\"id\":1,\"amount\":1};{\"id\":2,\"am"
      })
  void aFirstFileThatIsCutIsRefused(String format, String lines) {
    project.contract("orders", BARE.replace(".csv", "." + format));
    project.write("inbox/1/orders." + format, lines.replace(';', '\n'));
    project.run(1);
    project.accept("1").exits(2);
  }

  @Tag("slow")
  @Test
  void aCorrectedFileIsJudgedAfresh() {
    blockSecond(
        BARE
            + "redelivery: replace\n"
            + "checks: [sql: select id from orders where amount < 0, holds: amount <> -5]\n",
        "2,-5");
    project.orders(2, "2,-5", "3,-7");
    project.accept("2").exits(0);
    assertThat(project.ids()).containsExactly("1", "2");

    project.orders(2, "2,-5", "3,7");
    project.run(1).says("FAILED sql", "FAILED holds");
  }

  @Tag("slow")
  @Test
  void aMergeCannotTradeAnAcceptedViolationForANewOne() {
    blockSecond(
        BARE + "key: id\nload: merge\nchecks: [sql: select id from orders where amount < 0]\n",
        "2,-5");
    project.accept("2").exits(0);
    project.orders(3, "2,5", "4,-5");
    project.run(1);
    project.orders(3, "2,5");
    project.run(0);
    project.orders(4, "2,-5");
    project.run(1);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "same_count: paid",
        "same_sum: {column: amount, as: paid.amount}",
        "sql: select id from orders except select id from paid",
        "sql_value: {query: 'select count(*) from orders where id not in (select id from paid)',"
            + " max: 0}",
        "same_rows: {query: select id from orders, as: select id from paid}",
        "references: {columns: id, to: paid.id}",
        "holds: id in (select id from paid)"
      })
  void aGapToAnotherTableMayStayButNotGrow(String check) {
    project.contract("paid", BARE.replace("orders", "paid"));
    project.contract("orders", BARE + "checks:\n  - " + check + "\n");
    deliverBoth(1, "1,10", "2,10");
    project.run(1);
    deliverBoth(2, "3,10");
    project.run(1);

    project.accept("inbox/1/orders.csv").exits(0).says("FAILED, accepted");
    assertThat(project.ids()).containsExactly("1", "2", "3");
    project.readiness().exits(0);
    deliverBoth(3, "4,10");
    project.run(0);
    project.readiness().exits(0);
    project.replay("orders", "paid").exits(0);
    project.run(0);
    project.readiness().exits(0);
    deliverBoth(4, "5,10", "6,10");
    project.run(1);
  }

  /** Only the first order is paid. */
  private void deliverBoth(int night, String... orders) {
    project.orders(night, orders);
    project.deliver(night, "paid", "id,amount", orders[0]);
  }

  @Tag("slow")
  @Test
  void anAcceptedOrphanOfASnapshotSurvivesLaterDeliveriesAndReplays() {
    project.contract("paid", BARE.replace("orders", "paid") + "load: replace\n");
    project.contract("orders", BARE + "checks: [references: {columns: id, to: paid.id}]\n");
    project.deliver(1, "paid", "id,amount", "1,1", "3,1");
    project.orders(1, "1,10", "2,10");
    project.orders(2, "3,10");
    project.run(1);

    project.accept("inbox/1/orders.csv").exits(0).says("FAILED, accepted");

    project.replay("orders").exits(0);
    project.readiness().exits(0);
    project.orders(3, "4,10");
    project.orders(4, "1,10");
    project.run(1);
    assertThat(project.ids()).containsExactly("1", "2", "3");
  }

  @Tag("slow")
  @Test
  void aDuplicateOfALateFileIsAcceptedInAnyOrder() {
    project.contract("orders", BARE);
    project.orders(2, "1,10");
    project.run(0);
    project.contract("orders", BARE + "checks: [unique: id]\n");
    project.orders(1, "1,20");
    project.run(1);

    project.accept("2").exits(0);

    project.readiness().exits(0);
    project.replay("orders").exits(0);
    project.readiness().exits(0);
    project.orders(3, "1,30");
    project.run(1);
  }

  @Tag("slow")
  @Test
  void aSnapshotMayLoseRowsOnce() {
    blockSecond(BARE + "load: replace\n", "2,20", "x,1");
    project.status().says("FAILED records", "FAILED loss");

    project.accept("2").exits(0);

    assertThat(project.ids()).containsExactly("2");
    project.replay("orders").exits(0);
    project.deliver(3, "orders", "id,amount");
    project.run(1);
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"10,0", "100,0", "1000,1"})
  void theNextDeliveryMayFollowAnAcceptedValueOrTheUsualOnes(int amount, int exit) {
    blockSecond(
        BARE
            + "checks:\n"
            + "  - {name: total, sum: {column: amount, min: 0}}\n"
            + "  - change: {metric: total, max: 50%}\n",
        "2,100");
    project.accept("2").exits(0);
    project.rollback(1).exits(0);
    project.replay("orders").exits(0).says("FAILED, accepted");
    project.orders(3, "3," + amount);
    project.run(exit);
  }

  @Tag("slow")
  @Test
  void aPostgresCatalogKeepsItToo() {
    var unused = project.usePostgres();
    blockSecond(ProjectFolder.ORDERS, "2,-5");
    project.accept("2").exits(0);
    project.replay("orders").exits(0);
    assertThat(project.docs()).contains("Reason: known");
  }

  @Tag("slow")
  @Test
  void recordsThatWereToBeSetAsideAreNotLoadedUnseen() {
    blockSecond(BARE + "checks: [{holds: amount > 0, on_fail: quarantine}]\n", "2,-5");
    project.contract("orders", BARE + "checks: [holds: amount > 0]\n");
    project.accept("2").exits(1).says("Nothing is accepted");
    project.accept("2").exits(0);
  }

  @Tag("slow")
  @Test
  void manyAcceptedViolationsCannotBeTradedEither() {
    blockSecond(
        BARE + "key: id\nload: merge\nchecks: [sql: select id from orders where amount < 0]\n",
        IntStream.range(2, 20_100).mapToObj(id -> id + ",-5").toArray(String[]::new));
    project.accept("2").exits(0);
    project.orders(3, "30000,5");
    project.run(0);
    project.orders(4, "2,5", "30001,-5");
    project.run(1);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "row_count: {min: 1, max: 1}",
        "max: {column: amount, max: 20}",
        "holds: amount < 25"
      })
  void whatItSetAsideCanBeReadmitted(String check) {
    blockSecond(BARE + "checks: [" + check + "]\n", "2,30", "3,1", "4,oops");
    project.accept("2").exits(0);
    project.readmit("orders", project.quarantineCsv("orders").replace("oops", "2")).exits(0);
    project.replay("orders").exits(0);
    assertThat(project.ids()).containsExactly("1", "2", "3", "4");
    project.readiness().exits(0);
  }

  @Tag("slow")
  @Test
  void itBuildsTheProductsOfALinkedTableThatItHeld() {
    project.contract("paid", BARE.replace("orders", "paid"));
    project.contract("total", "from: {sql: select count(*) as n from paid}");
    project.contract("orders", ProjectFolder.ORDERS + "checks: [same_count: paid]\n");
    deliverBoth(1, "1,-10");
    project.run(1);
    project.accept("inbox/1/orders.csv").exits(0);
    assertThat(project.rows("select n from total")).containsExactly("1");
  }
}
