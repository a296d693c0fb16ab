package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests tables with {@code load: merge}, where the newest version of each key wins. */
class MergeTest extends OrdersFixture {
  private static final String ORDERS =
      """
      from: {files: 'inbox/*/orders.csv'}
      load: merge
      key: id
      watermark: at
      max_invalid: 5
      columns:
        id: {type: int, checks: [not_null, unique]}
        at: int
        amount: {type: int, checks: [{between: {min: 0}, on_fail: quarantine, max_failures: 5}]}
      """;
  private static final String UNTIMED = ORDERS.replace("watermark: at\n", "");

  private void orders(int night, String... rows) {
    project.deliver(night, "orders", "id,at,amount", String.join("\n", rows));
  }

  private List<String> table() {
    return project.rows("select * from orders order by id");
  }

  private List<String> counts() {
    return project.rows(
        "select delivered, loaded, quarantined, superseded from quality.deliveries");
  }

  @Test
  void theGreatestWatermarkWinsAndThenTheLaterDelivery() {
    project.contract("orders", ORDERS);
    orders(1, "1,5,10", "2,5,20", "3,5,30", "3,6,31", "4,,40");
    project.run(0).says("5 loaded (1 superseded)");
    orders(2, "1,4,11", "2,5,21", "3,,32", "4,1,41", "5,1,50");
    project.run(0);
    assertThat(table()).containsExactly("1|5|10", "2|5|21", "3|6|31", "4|1|41", "5|1|50");
    assertThat(counts()).containsExactly("5|5|0|1", "5|5|0|2");
    assertThat(project.rows("select amount from orders where id = 2", 1)).containsExactly("20");
  }

  @Test
  void nullKeysAndTiesAreInvalidButExactCopiesAreNot() {
    project.contract("orders", ORDERS);
    orders(1, "1,5,10", "1,5,11", ",5,20", "3,5,30", "3,5,30");
    project.run(0);
    assertThat(table()).containsExactly("3|5|30");
    assertThat(
            project.rows("select line, raw, errors[1].reason from quarantine.orders order by line"))
        .containsExactly(
            "2|1,5,10|another record has this key and the same at, but other values",
            "3|1,5,11|another record has this key and the same at, but other values",
            "4|,5,20|a key must not be null");
    assertThat(counts()).containsExactly("5|2|3|1");
  }

  @Test
  void aTieBlocksByDefault() {
    project.contract("orders", UNTIMED.replace("max_invalid: 5\n", ""));
    orders(1, "1,5,10", "1,6,11");
    project.run(1).says("no 'watermark' tells which is newer", "line 3");
  }

  @Test
  void aQuarantinedUpdateLeavesTheVersionBeforeIt() {
    project.contract("orders", ORDERS);
    orders(1, "1,1,10", "2,1,20");
    orders(2, "1,2,-1", "2,2,21", "2,3,-1");
    project.run(0);
    assertThat(table()).containsExactly("1|1|10", "2|2|21");
  }

  @Test
  void otherUniqueColumnsAreJudgedOnTheMergedTable() {
    project.contract(
        "orders", ORDERS + "checks: [{unique: amount, on_fail: quarantine, max_failures: 5}]\n");
    orders(1, "1,1,10", "2,1,20", "3,1,30");
    orders(2, "1,2,20", "2,2,10");
    project.run(0);
    assertThat(table()).containsExactly("1|2|20", "2|2|10", "3|1|30");
    // Row 1 cannot take 30, so it keeps 20, which row 2 then cannot take.
    orders(3, "1,3,30", "2,3,20");
    project.run(0);
    assertThat(table()).containsExactly("1|2|20", "2|2|10", "3|1|30");
    assertThat(project.failingRows("orders", "amount_unique").exits(0).value().csv())
        .contains("3,2,1,3,30");
  }

  @Test
  void compoundTextKeysMergeAndColumnsCanBeAdded() {
    String contract =
"""
from: {files: 'inbox/*/orders.csv'}
load: merge
key: [shop, id]
columns: {shop: text, id: int, n: int%s}
""";
    project.contract("orders", contract.formatted(""));
    project.deliver(1, "orders", "shop,id,n", "a,1,1", "a,2,1", "o'b,1,1");
    project.run(0);
    project.contract("orders", contract.formatted(", note: text").replace("id: int", "id: bigint"));
    project.deliver(2, "orders", "shop,id,n,note", "o'b,1,2,x", "o'b,5000000000,2,y");
    project.run(0);
    assertThat(project.rows("select * from orders order by all"))
        .containsExactly("a|1|1|null", "a|2|1|null", "o'b|1|2|x", "o'b|5000000000|2|y");
  }

  @Test
  void onlyTheFilesWithChangedRowsAreRewritten() throws IOException {
    project.contract("orders", ORDERS);
    orders(1, "1,1,10", "2,1,20");
    orders(2, "3,1,30", "4,1,40");
    orders(3, "5,1,50");
    project.run(0);
    Set<Path> before = project.files("lake/tables/orders/data").keySet();
    orders(4, "3,2,31", "5,2,51", "1,0,9");
    project.run(0);
    Set<Path> written = new HashSet<>(project.files("lake/tables/orders/data").keySet());
    written.removeAll(before);
    String files = written.stream().map(file -> "'" + file + "'").collect(Collectors.joining(", "));
    assertThat(project.rows("select id from read_parquet([" + files + "]) order by id"))
        .containsExactly("3", "4", "5");
    assertThat(table()).containsExactly("1|1|10", "2|1|20", "3|2|31", "4|1|40", "5|2|51");
  }

  @Test
  void newBytesAtOnePathAreTheNextDelivery() {
    project.contract("orders", UNTIMED);
    orders(1, "1,1,10", "2,1,20");
    project.run(0);
    orders(1, "2,1,21");
    project.run(0);
    assertThat(table()).containsExactly("1|1|10", "2|1|21");
  }

  @Test
  void aGrownFileDoesNotUndoLaterDeliveries() {
    project.contract("orders", UNTIMED);
    orders(1, "1,1,10", "9,1,-1");
    orders(2, "1,1,11");
    project.run(0);
    orders(1, "1,1,10", "9,1,-1", "2,1,20");
    project.run(0);
    for (int pass = 0; pass < 2; pass++) {
      assertThat(table()).containsExactly("1|1|11", "2|1|20");
      assertThat(project.rows("select delivery from quarantine.orders")).containsExactly("3");
      project.replay("orders").exits(0);
    }
  }

  @Test
  void manySmallDeliveriesAreJoinedAndCanStillBeReplaced() throws IOException {
    project.contract("orders", ProjectFolder.ORDERS + "redelivery: replace\n");
    IntStream.rangeClosed(1, 40).forEach(night -> project.orders(night, night + ",1"));
    project.run(0);
    assertThat(project.files("lake/tables/orders/data")).hasSizeLessThan(12);
    project.orders(7, "107,1");
    project.run(0);
    assertThat(project.ids()).hasSize(40).contains("6", "8", "107").doesNotContain("7");
  }

  @Test
  void aFileCanBeCheckedAgainstAMergeContract() {
    project.contract("orders", ORDERS);
    orders(1, "1,1,10", "1,2,11");
    project
        .check(
            project.root().resolve("inbox/1/orders.csv").toString(),
            project.root().resolve("tables/orders.yml"))
        .exits(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "key: id|''|a merge needs a 'key'",
        "watermark: at|watermark: ta|Did you mean 'at'",
        "at: int|at: text|the watermark at is text",
        "max_invalid: 5|redelivery: append|is for load: append"
      })
  void aContractThatCannotMergeIsRefused(String from, String to, String message) {
    project.contract("orders", ORDERS.replace(from, to));
    orders(1, "1,1,10");
    project.run(2).says(message);
  }

  @Test
  void aTieShowsNoSensitivePartOfACompoundKey() {
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.csv'}
        load: merge
        key: [email, n]
        columns: {email: {type: text, sensitive: true}, n: int, v: int}
        """);
    project.deliver(1, "orders", "email,n,v", "SECRET,1,1", "SECRET,1,2");
    String report = project.run(1).says("another record has this key").out();
    assertThat(report + project.docs() + project.status()).doesNotContain("SECRET");
    project.contract("orders", project.read("tables/orders.yml") + "max_invalid: 2\n");
    assertThat(project.run(0).out() + project.docs()).doesNotContain("SECRET");
  }

  @Test
  void aHeaderAloneDoesNotSettleUndeclaredTypes() {
    project.contract(
        "orders", "from: {files: 'inbox/*/orders.csv'}\nload: merge\nkey: id\nwatermark: day\n");
    project.deliver(1, "orders", "id,day");
    project.run(0);
    project.deliver(2, "orders", "id,day", "1,2026-01-02");
    project.deliver(3, "orders", "id,day");
    project.run(0);
    String types = "select typeof(id), typeof(day) from orders";
    assertThat(project.rows(types)).containsExactly("BIGINT|DATE");
    project.replay("orders").exits(0);
    assertThat(project.rows(types)).containsExactly("BIGINT|DATE");
  }
}
