package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the tables that keep the rows which break a rule, release by release. */
class ViolationsTest extends OrdersFixture {
  private static final String CUSTOMERS =
      """
      from: {files: 'inbox/*/customers.csv'}
      load: merge
      key: id
      columns: {id: int, country: text}
      """;
  private static final String RULE =
      """
      checks:
        - name: has_contract
          sql: select * from %s c where id not in (select id from contracts)
          by: [country]
          on_fail: warn
      """;

  private List<String> trend(String table) {
    return project.rows(
        "select release, observed, violations_new, violations_open, violations_fixed from"
            + " quality.results where group_key is null and check_name = 'has_contract' and"
            + " table_name = '"
            + table
            + "'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"customers", "report"})
  void violationsAreKeptByReleaseAndFollowedOverTime(String table) {
    project.contract("contracts", "from: {files: 'inbox/*/contracts.csv'}\ncolumns: {id: int}\n");
    project.contract("customers", CUSTOMERS);
    project.contract(
        table,
        (table.equals("report") ? "from: {sql: select * from customers}\nkey: id\n" : CUSTOMERS)
            + RULE.formatted(table));
    project.deliver(1, "customers", "id,country", "1,NO", "2,NO", "3,");
    project.deliver(1, "contracts", "id", "1");
    project.run(0);
    project.deliver(2, "customers", "id,country", "2,SE", "4,SE");
    project.run(0).says("1 new, 2 still open, 0 fixed");
    project.deliver(3, "contracts", "id", "3");
    project.run(0);
    assertThat(trend(table)).containsExactly("1|2|2|0|0", "2|3|1|2|0", "3|2|0|2|1");
    assertThat(
            project.rows(
                "select release, id, country, first_release from violations."
                    + table
                    + "__has_contract order by all"))
        .containsExactly(
            "1|2|NO|1", "1|3|null|1", "2|2|SE|1", "2|3|null|1", "2|4|SE|2", "3|2|SE|1", "3|4|SE|2");
    assertThat(
            project.rows(
                "select group_key, observed from quality.results where release = 3 and group_key is"
                    + " not null"))
        .containsExactly("{\"country\":\"SE\"}|2");
    assertThat(project.failingRows(table, "has_contract").exits(0).json().findValuesAsText("id"))
        .containsExactlyInAnyOrder("2", "4");
    project.run(0).says("Nothing new");
  }

  @Test
  void aChangeOfLogicIsANewVersionAndLosesNoEarlierRow() {
    String rule = "checks: [{name: odd, sql: \"%s\", on_fail: warn%s}]\n";
    project.contract(
        "customers",
        CUSTOMERS + rule.formatted("select id, 1 as release, 7 as why from customers", ""));
    project.deliver(1, "customers", "id,country", "1,NO");
    project.run(0);
    project.contract(
        "customers",
        CUSTOMERS
            + rule.formatted(
                "select id,  1 as release, 7 as why from customers", ", description: Odd"));
    project.run(0).says("Nothing new");
    project.contract(
        "customers", CUSTOMERS + rule.formatted("select id, country as WHY from customers", ""));
    project.run(0);
    assertThat(
            project.rows(
                "select release, first_release, row_release, why from violations.customers__odd"
                    + " order by 1"))
        .containsExactly("1|1|1|7", "2|1|null|NO");
    assertThat(
            project.rows(
                "select count(distinct rule_version) from violations.customers__odd join"
                    + " quality.results using (release, rule_version)"))
        .containsExactly("2");
  }

  @Test
  void aRuleForRowsKeepsEachDeliverysViolations() {
    project.contract(
        "orders",
        ProjectFolder.ORDERS
            + "checks: [{name: small order, holds: amount < 10, on_fail: warn}, {name: clean,"
            + " holds: id > 0}]\n");
    project.orders(1, "1,5", "2,50");
    project.orders(2, "3,60");
    project.run(0);
    project.orders(3, "4,70");
    project.run(0);
    assertThat(project.rows("select release, id from violations.orders__small_order order by id"))
        .containsExactly("1|2", "1|3", "2|4");
    assertThat(project.rows("select * from violations.orders__clean")).isEmpty();
  }

  @Test
  void aRuleThatCannotRunOnAnotherTablesNewRowsBlocksLastingly() {
    project.contract(
        "orders",
        ProjectFolder.ORDERS
            + "checks: [{name: r, sql: 'select * from orders, codes where code::int = 0'}]\n");
    project.contract(
        "codes", "from: {files: 'inbox/*/codes.csv'}\nload: replace\ncolumns: {code: text}\n");
    project.orders(1, "1,1");
    project.deliver(1, "codes", "code", "1");
    project.run(0);
    project.deliver(2, "codes", "code", "x");
    project.run(3);
    project.run(3);
    project.deliver(3, "codes", "code", "2");
    project.run(0);
    project.status().exits(0);
  }
}
