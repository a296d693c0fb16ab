package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests products that read all their inputs as of the lowest watermark. */
class AlignTest extends OrdersFixture {
  private static final String REPORT =
      """
      from:
        sql: select c.id, c.city, count(o.id) as orders from customers c left join orders o on o.customer = c.id group by all
        align: [orders, customers]
      """;

  private void declare(String load) {
    project.contract(
        "customers",
        "from: {files: 'inbox/*/customers.csv'}\nload: "
            + load
            + "\nkey: id\nwatermark: day\ncolumns: {id: int, city: text, day: date}\n");
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.csv'}
        watermark: ts
        columns: {id: int, customer: int, ts: timestamp}
        """);
  }

  private void customers(int night, String... rows) {
    project.deliver(
        night, "customers", "id,city,day", String.join("\n", rows).replace("#", "2026-01-0"));
  }

  private void order(int night, int customer) {
    project.deliver(
        night,
        "orders",
        "id,customer,ts",
        night + "," + customer + ",2026-01-0" + night + " 00:00:00");
  }

  private List<String> report() {
    return project.rows("select * from report order by id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge", "replace"})
  void aProductSeesEachRowsVersionAtTheLowestMark(String load) {
    declare(load);
    project.contract("report", REPORT);
    customers(1, "1,Oslo,#1");
    customers(3, "1,Rome,#3", "2,Bern,#2");
    customers(5, "1,Riga,#5", "2,Baku,#4", "3,Kyiv,#5");
    order(1, 1);
    project.run(0).says("as of 2026-01-01T00:00:00Z, because orders lags");
    project.status().exits(0).says("because orders lags", "2026-01-05T00:00:00Z");
    assertThat(report()).containsExactly("1|Oslo|1");
    order(2, 2);
    project.run(0);
    assertThat(report()).containsExactly("1|Oslo|1", "2|Bern|1");
    customers(6, "1,Riga,#5", "2,Baku,#4", "3,Lviv,#6");
    order(4, 2);
    project.run(0);
    assertThat(report()).containsExactly("1|Rome|1", "2|Baku|2");
    order(5, 3);
    project.run(0);
    assertThat(report()).containsExactly("1|Riga|1", "2|Baku|2", "3|Kyiv|1");
    order(7, 3);
    project.run(0).says("because customers lags");
    assertThat(report()).containsExactly("1|Riga|1", "2|Baku|2", "3|Lviv|1");
  }

  @Test
  void aVersionThatComesLateIsSeenAsOfItsTime() {
    declare("merge");
    project.contract("report", REPORT);
    customers(1, "1,Riga,#5", "1,Oslo,#1");
    order(3, 1);
    project.run(0);
    assertThat(report()).containsExactly("1|Oslo|1");
    customers(2, "1,Rome,#2");
    project.run(0);
    assertThat(report()).containsExactly("1|Rome|1");
  }

  @Test
  void aProductAddedLaterWaitsForVersionsThatAReplayRecovers() {
    declare("merge");
    customers(1, "1,Oslo,#1");
    customers(3, "1,Rome,#3");
    order(1, 1);
    project.run(0);
    project.contract("report", REPORT);
    project.run(0).says("weir replay customers");
    project.replay("customers").exits(0);
    assertThat(report()).containsExactly("1|Oslo|1");
  }

  @Test
  void aProductThatWaitsTooLongBlocksUntilItCanBeBuilt() {
    declare("merge");
    customers(1, "1,Oslo,#1");
    customers(3, "1,Rome,#3");
    order(1, 1);
    project.run(0);
    project.contract("report", REPORT);
    project.run(0);
    project.alterCatalog(
        "UPDATE weir_holds SET outcome = replace(outcome, '\"at\":\"20', '\"at\":\"19')");
    order(2, 1);
    project.run(1).says("within 7 days", "since 19", "It waits for orders");
    project.status().exits(1).says("max_wait");
    project.contract("report", REPORT + "max_wait: 99999d\n");
    project.run(0);
    project.status().exits(0);
    project.contract("report", REPORT);
    project.run(1).says("since 19");
    order(3, 1);
    project.run(0);
    assertThat(report()).containsExactly("1|Rome|3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "merge", "replace"})
  void manifestsGiveMarksThatNeverFallAndThatEmptyDeliveriesAdvance(String load) {
    declareByManifests("load: " + load);
    send(1, "fast", "2026-01-01", "1,1");
    send(2, "fast", "2026-01-02T00:00:00+00:00", load.equals("append") ? "2,2" : "1,2");
    send(3, "fast", "2026-01-03 00:00", "3,3");
    send(1, "slow", "2026-01-01", "");
    project.run(0);
    assertThat(report()).containsExactly("1|1");
    send(2, "slow", "2026-01-02", "");
    send(3, "slow", "2025-12-31", "");
    project.run(0);
    assertThat(report()).isEqualTo(load.equals("append") ? List.of("1|1", "2|2") : List.of("1|2"));
    send(4, "slow", "last night", "");
    project.run(1).says("'last night', which is neither a time");
  }

  /** Each side has 1 on the 3rd and 100 on the 4th, and the second has a part of the 5th. */
  @ParameterizedTest
  @CsvSource({
    "date, , timestamp, , 101",
    "date, , timestamptz, , 101",
    "date, , timestamp, 2026-03-04T10:00:00Z, 1",
    "date, , timestamp, 2026-03-04T23:59:59Z, 101",
    "date, , timestamp, 2026-03-04, 101",
    "date, 2026-03-04T12:00:00Z, timestamp, , 1",
    "text, 2026-03-04, timestamp, , 101"
  })
  void datesAndTimesAreCutAtTheEndOfOneDay(
      String days, String daysMark, String times, String timesMark, int sum) {
    side("days", days, daysMark, "2026-03-03,1\n2026-03-04,100");
    String rows = "2026-03-03 10:00,1\n2026-03-04 10:00,100\n2026-03-05 09:00,7";
    side("times", times, timesMark, times.endsWith("tz") ? rows.replace(",", ":00+02:00,") : rows);
    project.contract(
        "report",
        """
        from:
          sql: select (select sum(v) from days) as id, (select sum(v) from times) as other
          align: [days, times]
        """);
    project.run(0);
    assertThat(report()).containsExactly(sum + "|" + sum);
  }

  private void side(String table, String type, String mark, String rows) {
    project.contract(
        table,
        "from: {files: 'inbox/*/%s.csv'%s}\ncolumns: {id: %s, v: int}\n%s"
            .formatted(
                table,
                mark == null ? "" : ", manifest: " + table + ".json",
                type,
                type.equals("text") ? "" : "watermark: id\n"));
    send(1, table, mark, rows);
  }

  private void send(int night, String table, String mark, String row) {
    project.deliver(night, table, "id,v", row);
    project.write(
        "inbox/" + night + "/" + table + ".json",
        "{\"files\": [{\"name\": \"" + table + ".csv\"}], \"watermark\": \"" + mark + "\"}");
  }

  @Test
  void aSensitiveWatermarkIsNotShown() {
    declare("merge");
    project.contract(
        "orders",
        project
            .read("tables/orders.yml")
            .replace("ts: timestamp", "ts: {type: timestamp, sensitive: true}"));
    project.contract("report", REPORT);
    customers(5, "1,Oslo,#5");
    order(3, 1);
    assertThat(project.run(0).says("orders lags").out() + project.status())
        .doesNotContain("2026-01-03");
  }

  @Test
  void onlyInputsWithWatermarksCanBeAligned() {
    declare("merge");
    project.contract("report", REPORT.replace("[orders, customers]", "[orders, custmers]"));
    project.run(2).says("Did you mean 'customers'");
    project.contract("report", REPORT);
    project.contract("orders", ProjectFolder.ORDERS);
    project.run(2).says("orders has no watermark");
  }

  private void declareByManifests(String fast) {
    String from = "from: {files: 'inbox/*/%1$s.csv', manifest: %1$s.json}\n";
    project.contract(
        "fast", from.formatted("fast") + fast + "\nkey: id\ncolumns: {id: int, v: int}\n");
    project.contract("slow", from.formatted("slow") + "columns: {id: int, v: int}\n");
    project.contract(
        "report",
        "from: {sql: 'select * from fast union all select * from slow', align: [fast, slow]}\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "merge", "replace"})
  void aFileThatHasGrownIsReadAsItWasAtTheMark(String load) {
    declareByManifests("load: " + load);
    send(1, "fast", "1", "1,1");
    send(1, "slow", "1", "");
    project.run(0);
    send(1, "fast", "2", "1,1\n2,2");
    project.run(0);
    assertThat(report()).containsExactly("1|1");
    send(2, "slow", "2", "");
    project.run(0);
    assertThat(report()).containsExactly("1|1", "2|2");
  }

  @Test
  void aCorrectedNightIsReadFromItsOwnMark() {
    declareByManifests("redelivery: replace");
    send(1, "fast", "1", "1,1");
    send(2, "fast", "2", "2,2");
    send(1, "slow", "1", "");
    project.run(0);
    send(1, "fast", "1", "1,9");
    project.run(0);
    assertThat(report()).containsExactly("1|9");
  }

  @Test
  void aWatermarkThatIsNamedLaterCoversTheEarlierRows() {
    project.orders(1, "9,1");
    project.run(0);
    project.contract("orders", ProjectFolder.ORDERS + "watermark: id\n");
    project.contract("report", "from: {sql: 'select id from orders', align: orders}\n");
    project.run(0).says("weir replay orders");
    project.orders(2, "3,1");
    project.run(0);
    assertThat(report()).containsExactly("3", "9");
  }
}
