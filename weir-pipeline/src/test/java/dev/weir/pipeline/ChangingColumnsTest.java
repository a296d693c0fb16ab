package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests feeds whose columns come and go, change their names, or are computed. */
class ChangingColumnsTest extends OrdersFixture {
  private static final String CSV = "from: {files: 'inbox/*/orders.csv'}\n";
  private static final String JSON = "from: {files: 'inbox/*.jsonl'}\n";

  private List<String> table() {
    return project.rows("select * from orders order by id");
  }

  private void csv(int night, String... lines) {
    project.deliver(night, "orders", lines);
  }

  @Test
  void anotherCurrencyIsAnotherColumnUntilAnAliasSaysOtherwise() {
    project.contract(
        "orders", CSV + "columns: {id: int, price: {type: int, aliases: ['price ($)']}}");
    csv(1, "id,Price $", "1,5");
    project.run(0);
    csv(2, "id,price (€)", "2,6");
    project.run(1).says("missing: price (the nearest is 'price (€)')");
    project.skip("2");
    // What was published under a name that no longer matches must not turn into nulls.
    project.contract("orders", CSV + "extra_columns: ignore\ncolumns: {id: int, price: int}");
    project.replay("orders").exits(1).says("'Price $' may be its new name");
    assertThat(table()).containsExactly("1|5");
  }

  @Test
  void anOptionalColumnIsNullUnlessItSeemsRenamed() {
    String contract =
        CSV + "extra_columns: ignore\ncolumns: {id: int, lat: {type: int, optional: true%s}}";
    project.contract("orders", contract.formatted(""));
    csv(1, "id,platform", "1,x");
    project.run().says("null for lat, which the file does not have");
    csv(2, "id,Latitude", "2,6");
    project.run(1).says("missing: lat ('Latitude' may be its new name");
    project.contract("orders", contract.formatted(", aliases: Latitude"));
    project.run(0);
    assertThat(table()).containsExactly("1|null", "2|6");
  }

  @Test
  void aKeptColumnIsNotRequiredButAnotherTablesFileBlocks() {
    project.contract("orders", CSV + "extra_columns: keep");
    csv(1, "id,a", "1,5");
    csv(2, "id,b", "2,x");
    project.run(0);
    assertThat(table()).containsExactly("1|5|null", "2|null|x");
    csv(3, "city,people", "Oslo,7");
    project.run(1).says("missing: id, a, b");
  }

  @Test
  void anAliasTakesOverFromAKeptColumn() {
    project.contract("orders", CSV + "extra_columns: keep\ncolumns: {id: int}");
    csv(1, "id,Latitude", "1,5");
    project.run(0);
    project.contract(
        "orders",
        CSV
            + "extra_columns: keep\n"
            + "columns: {id: int, lat: {type: int, optional: true, aliases: latitude}}");
    csv(2, "id,Latitude", "2,6");
    project.run(0);
    assertThat(table()).containsExactly("1|5|null", "2|null|6");
    project.replay("orders").exits(0);
    assertThat(table()).containsExactly("1|5", "2|6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"block", "ignore", "keep"})
  void aKeyThatNoRecordHasIsNullUnlessANewOneHasCome(String extra) {
    project.contract(
        "orders", JSON + "extra_columns: " + extra + "\ncolumns: {id: int, coupon: text}");
    project.write("inbox/1.jsonl", "{\"id\": 1}\n");
    project.run(0);
    assertThat(table()).containsExactly("1|null");
    project.write("inbox/2.jsonl", "{\"id\": 2, \"voucher\": \"A\"}\n");
    project.run(1).says("missing: coupon");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEmptyColumnTakesTheTypeOfItsFirstValues(boolean inOneRun) {
    project.contract(
        "orders",
        CSV
            + "load: merge\n"
            + "key: id\n"
            + "extra_columns: keep\n"
            + "missing: NA\n"
            + "columns: {id: int, code: {sensitive: true}}");
    csv(1, "id,n,code,day", "1,,A1,NA", "2,,A2,");
    if (!inOneRun) {
      project.run(0);
    }
    csv(2, "id,n,code,day", "2,7,12,", "3,8,13,2026-03-01");
    project.run(0);
    assertThat(table()).containsExactly("1|null|A1|null", "2|7|12|null", "3|8|13|2026-03-01");
    assertThat(project.rows("select distinct typeof(n), typeof(code), typeof(day) from orders"))
        .containsExactly("BIGINT|VARCHAR|DATE");
    if (!inOneRun) {
      project.rollback(1).exits(0);
      assertThat(table()).containsExactly("1|null|A1|null", "2|null|A2|null");
    }
  }

  @Test
  void aBlockedDeliveryGivesAnEmptyColumnNoType() {
    project.contract("orders", CSV + "columns: {id: {type: int, checks: [not_null]}, n: {}}");
    csv(1, "id,n", "1,");
    csv(2, "id,n", ",7");
    csv(3, "id,n", "3,A7");
    project.run(1);
    project.skip("2");
    project.run(0);
    assertThat(table()).containsExactly("1|null", "3|A7");
  }

  @Test
  void anEmptyJsonKeyMayLaterHoldAList() {
    project.contract("orders", JSON);
    project.write("inbox/1.jsonl", "{\"id\": 1, \"tags\": null}\n");
    project.run(0);
    project.write("inbox/2.jsonl", "{\"id\": 2, \"tags\": [4, 5]}\n");
    project.write("inbox/3.jsonl", "{\"id\": 3, \"tags\": null}\n");
    project.run(0);
    assertThat(project.rows("select id, list_sum(tags) from orders order by id"))
        .containsExactly("1|null", "2|9", "3|null");
  }

  @Test
  void keysAndChecksSeeComputedValuesAndAReplayFollowsTheExpression() {
    String contract =
        CSV
            + """
            load: merge
            key: id
            max_invalid: 1
            columns:
              id: {type: text, compute: lower(id)}
              n: int
              twice: {type: int, compute: n * %d, checks: [{between: {max: 90}, on_fail: quarantine, max_failures: 1}]}
            """;
    project.contract("orders", contract.formatted(2));
    csv(1, "id,n", "A,1", "b,2", "c,2000000000");
    csv(2, "id,n", "a,3", "D,50");
    project.run(0);
    assertThat(table()).containsExactly("a|3|6", "b|2|4");
    assertThat(project.rows("select replace(raw, ',', ' ') from quarantine.orders order by 1"))
        .containsExactly("D 50", "c 2000000000");
    project.contract("orders", contract.formatted(3));
    project.replay("orders").exits(0);
    assertThat(table()).containsExactly("a|3|9", "b|2|6");
  }

  @Test
  void aRowThatHasWaitedIsNotComputedAgain() {
    project.contract("customers", "from: {files: 'inbox/*/customers.csv'}\ncolumns: {id: int}");
    project.contract(
        "orders",
        CSV
            + """
            columns:
              id: {type: int, checks: [{references: customers.id, on_fail: wait, max_failures: 1}]}
              n: {type: int, compute: n + 1}
            """);
    project.deliver(1, "customers", "id", "1");
    csv(1, "id,n", "1,10", "2,20");
    project.run(0);
    project.deliver(2, "customers", "id", "2");
    csv(2, "id,n", "1,30");
    project.run(0);
    assertThat(table()).containsExactlyInAnyOrder("1|11", "1|31", "2|21");
  }

  @Test
  void computeTakesTheArrivalForNow() {
    project.contract(
        "orders",
        CSV + "watermark: id\ncolumns: {id: int, seen: {type: timestamptz, compute: now()}}");
    csv(1, "id", "1");
    project.run(0);
    project.replay("orders").exits(0);
    assertThat(
            project.rows("select seen = arrived_at::timestamptz from orders, quality.deliveries"))
        .containsExactly("true");
  }

  @Test
  void whatIsComputedFromASensitiveColumnIsHidden() {
    project.contract(
        "orders",
        CSV
            + """
            columns:
              id: int
              email: {type: text, sensitive: true, aliases: mail}
              user: {type: text, compute: "split_part(email, '@', 1)", checks: [{in: [x]}]}
              number: {type: int, compute: "case when id = 2 then email::int end"}
              loud: {type: int, compute: "case when id = 3 then upper(email) end"}
            """);
    csv(1, "id,mail", "1,secret1@a.example", "2,secret2@a.example", "3,secret3@a.example");
    var result = project.run(1).says("its 'compute' fails on this record");
    assertThat(result.out() + result.json() + project.docs())
        .doesNotContainIgnoringCase("secret1", "secret2", "secret3");
  }

  @Test
  void aPathThatDoesNotParseHasOneFinding() {
    project.contract(
        "orders",
        "from: {files: 'inbox/{day}.csv'}\n"
            + "columns: {id: int, day: {type: date, checks: [not_null]}}");
    project.write("inbox/2026-02-30.csv", "id\n1\n2\n");
    assertThat(project.run(1).out())
        .contains("the path of inbox/2026-02-30.csv gives '2026-02-30' for day")
        .containsOnlyOnce("FAILED");
  }

  @Test
  void aKeyThatWasIgnoredBeforeIsNoNewName() {
    project.contract("orders", JSON + "extra_columns: ignore\ncolumns: {id: int, coupon: text}");
    project.write("inbox/1.jsonl", "{\"id\": 1, \"coupon\": \"A\", \"sent\": 1}\n");
    project.run(0);
    project.write("inbox/2.jsonl", "{\"id\": 2, \"sent\": 2}\n");
    project.run(0);
    project.replay("orders").exits(0);
    assertThat(table()).containsExactly("1|A", "2|null");

    project.write("inbox/3.jsonl", "{\"id\": 3, \"sent\": 3, \"voucher\": \"B\"}\n");
    project.run(1).says("missing: coupon");
  }
}
