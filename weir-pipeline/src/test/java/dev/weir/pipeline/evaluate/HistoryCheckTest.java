package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.sql.Sql;
import dev.weir.pipeline.fixture.OrdersFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the checks that compare a delivery with earlier ones. */
class HistoryCheckTest extends OrdersFixture {
  private static final LocalDate MONDAY = LocalDate.of(2026, 3, 2);
  private static final String SALES =
      "from: {files: 'inbox/*/orders.csv'}\ncolumns: {day: date, shop: text, amount: int}\n";

  private void checks(String... entries) {
    project.contract("orders", SALES + "checks:\n- " + String.join("\n- ", entries));
  }

  private void deliver(int day, int rows) {
    deliver(MONDAY.plusDays(day).toString(), day, Collections.nCopies(rows, "a,10"));
  }

  private void deliver(String folder, int day, List<String> rows) {
    project.write(
        "inbox/" + folder + "/orders.csv",
        rows.stream()
            .map(row -> MONDAY.plusDays(day) + "," + row + "\n")
            .collect(Collectors.joining("", "day,shop,amount\n", "")));
  }

  private List<String> results(String check, String columns) {
    return project.rows(
        "select "
            + columns
            + " from quality.results where check_name = '"
            + check
            + "' and group_key is null order by run, delivery");
  }

  @Test
  void aBackfillLearnsItsWeekAndABlockStaysOutOfTheBaseline() {
    checks("anomaly: row_count");
    IntStream.range(0, 15).forEach(day -> deliver(day, (day % 7 < 5 ? 100 : 30) + day % 3));
    deliver(15, 30);
    project
        .run(1)
        .says("FAILED anomaly", "found 30; expected ", " on a Tuesday, from 15 earlier values");
    List<String> statuses = results("anomaly", "status");
    assertThat(statuses.subList(0, 7)).containsOnly("undecided");
    assertThat(statuses.subList(7, 15)).containsOnly("passed");
    assertThat(results("anomaly", "finding").get(2))
        .isEqualTo("found 102; too little history: 2 of the 7 earlier values that it needs");

    project.run(1).says("from 15 earlier values");
    project.skip("16").exits(0);
    deliver(16, 30);
    project.run(1).says("on a Wednesday, from 15 earlier values");
    checks("anomaly: {metric: row_count, except: 2026-03-18}");
    project.run(0).says("not judged");
    deliver(17, 30);
    project.run(1).says("from 15 earlier values");
    checks("anomaly: {metric: row_count, since: 2026-03-18}");
    project.run(0).says("1 of the 7 earlier values");
  }

  @Test
  void aNewCheckRecallsEarlierVerdictsAndAReplayOnlyWarns() {
    String positive = "{between: {column: amount, min: 0}, on_fail: quarantine, max_failures: 50}";
    checks(positive);
    IntStream.range(0, 7).forEach(day -> deliver(day, 100));
    deliver(7, 10);
    project.run(0);
    checks(
        positive,
        "{name: size, change: {metric: row_count, max_decrease: 50%}}",
        "{name: rate, anomaly: amount_between}",
        "{name: aside, anomaly: quarantine_rate}");
    deliver(
        "2026-03-10",
        8,
        Sql.concat(Collections.nCopies(80, "a,10"), Collections.nCopies(20, "a,-1")));
    project
        .run(1)
        .says(
            "FAILED rate", "FAILED aside", "found 20%; expected at most 4% from 8 earlier values");
    deliver(8, 100);
    project.run(0);
    project.replay("orders").exits(0);
    assertThat(results("size", "status, finding"))
        .contains("warned|found 10; expected at least 50 from the last value");
  }

  @Test
  void undoneDeliveriesAndBuildsLeaveTheBaseline() {
    checks("change: {metric: row_count, max: 10}");
    project.contract(
        "total",
        "from: {sql: select sum(amount)::int as amount from orders}\n"
            + "checks: [{change: {metric: max, column: amount, max: 150}}]");
    deliver(0, 10);
    project.run(0).says("too little history");
    deliver(1, 15);
    project.run(0);
    project.rollback(1).exits(0);
    project.skip("2").exits(0);
    deliver(2, 1);
    project.run(0);
    assertThat(results("change", "finding"))
        .last()
        .isEqualTo("found 1; expected at most 20 from the last value");
    assertThat(results("amount_change", "finding"))
        .last()
        .isEqualTo("found 110; expected -50 to 250 from the last value");
  }

  @Test
  void aColumnGivesTheDayAndAGroupThatVanishesIsFound() {
    checks("{change: {metric: row_count, max: 50%, season: week, day: day}, by: shop}");
    deliver("a", 0, List.of("north,1", "south,1"));
    deliver("b", 1, List.of("north,1"));
    deliver("c", 7, List.of("north,2"));
    project.run(1).says("1 of 2 groups failed", "for shop = 'south': found 0");
    assertThat(results("change", "status")).containsExactly("undecided", "undecided", "failed");
  }

  @Test
  void followsASensitiveMeasureWithoutShowingIt() throws IOException {
    project.contract(
        "orders",
        SALES.replace(
            "amount: int",
            "amount: {type: int, sensitive: true, checks: [{change: {metric: mean, max: 10%}}]}"));
    deliver("1", 0, List.of("a,7654321"));
    deliver("2", 1, List.of("a,7654322"));
    deliver("3", 2, List.of("a,1234567"));
    String said = project.run(1).says("it is below what was expected from the last value").out();
    assertThat(results("amount_change", "status")).containsExactly("undecided", "passed", "failed");
    // The folder's name has random digits.
    assertThat(said.replace(project.root().toString(), "") + project.rows("from quality.results"))
        .doesNotContain("654", "234");
  }

  @Test
  void snapshotsAreHistoryAndAFileThatGrewIsNot() {
    project.contract(
        "orders",
        SALES + "load: replace\nchecks: [{change: {metric: row_count, max: 1, over: 2}}]");
    IntStream.range(0, 2).forEach(day -> deliver(day, 5));
    project.run(0);
    deliver(2, 9);
    project.run(1).says("expected 4 to 6 from the median of the last 2 values");

    project.contract("orders", SALES);
    project.contract(
        "log",
        SALES.replace("inbox/*/orders", "log") + "checks: [{change: {metric: row_count, max: 0}}]");
    project.write("log.csv", "day,shop,amount\n2026-03-02,a,1\n");
    project.run();
    project.write("log.csv", "day,shop,amount\n2026-03-02,a,1\n2026-03-02,a,2\n");
    project.run().says("found 2; too little history");
  }

  @Test
  void withoutALakeItIsNeverAPass() {
    checks("anomaly: row_count");
    deliver(0, 3);
    project
        .check(project.root() + "/inbox", Path.of(project.root() + "/tables/orders.yml"))
        .exits(0)
        .says("1 undecided", "found 3; too little history");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "anomaly: rowcount | Did you mean 'row_count'?",
        "anomaly: mean | mean needs a column",
        "change: row_count | give max, max_increase or max_decrease",
        "anomaly: {metric: row_count, day: shop} | a column of dates or times",
        "anomaly: {metric: row_count, since: soon} | a date such as",
        "{anomaly: quarantine_rate, by: shop} | take 'where' and 'by'"
      })
  void aWrongCheckSaysWhatIsWrong(String check, String message) {
    checks(check);
    project.run(2).says("tables/orders.yml:4", message);
  }
}
