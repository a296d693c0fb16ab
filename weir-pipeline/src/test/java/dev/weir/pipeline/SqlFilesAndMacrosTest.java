package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Lists;
import dev.weir.core.config.Environment;
import dev.weir.core.project.OutputFileGuard;
import dev.weir.core.result.Outcome;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlFilesAndMacrosTest {
  private static final String MACROS =
      "macros:\n  dollars(cents): cents / 100.0\n  big(x): x > 100\n";

  @TempDir Path root;
  private PipelineProject project;

  @BeforeEach
  void start() {
    project = new PipelineProject(root, Map.of("SALT", "s3cret-salt", "LEAST", "150"));
    project.write("weir.yml", MACROS);
    project.contract("orders", ProjectFolder.ORDERS);
    project.orders(1, "1,100", "2,250");
  }

  private void query(String sql) {
    project.contract("marts/revenue", "from: {sql_file: revenue.sql}");
    project.write("tables/marts/revenue.sql", sql);
  }

  private List<String> built() {
    return Lists.map(project.run(0).value().outcomes(), Outcome::table);
  }

  @Test
  void onlyAChangeOfTheExpandedQueryBuildsAgain() {
    project.contract(
        "marts/revenue",
        "from:\n  sql: |\n    select dollars(amount) from orders\n    where amount > ${env:LEAST}");
    project.contract("large", "from: {sql: 'select id from orders where big(amount)'}");
    assertThat(built()).containsExactlyInAnyOrder("orders", "revenue", "large");

    query(
"""
\uFEFF-- Revenue\r
select dollars(amount)\r
from orders where amount > ${env:LEAST}\r
""");
    project.write("weir.yml", MACROS.replace("cents", "c") + "  unused(): 1\n");
    assertThat(built()).isEmpty();

    project.write("weir.yml", MACROS.replace("100.0", "1000.0"));
    project.status().says("stale");
    assertThat(built()).containsExactly("revenue");
    assertThat(project.rows("select dollars_amount, dollars(1) from revenue"))
        .containsExactly("0.25|0.001");

    query("select 7 as n from orders limit 1; -- done\n");
    assertThat(built()).containsExactly("revenue");
    assertThat(project.docs()).contains("Its query is in tables/marts/revenue.sql.");
  }

  @Test
  void aChangedMacroJudgesPublishedRowsAgain() {
    project.write("weir.yml", MACROS + "define:\n  cheap: {holds: 'dollars({column}) < 3'}");
    project.contract("orders", ProjectFolder.ORDERS + "checks: [{name: cheap, cheap: amount}]");
    project.run(0);
    project.write("weir.yml", project.read("weir.yml").replace("100.0", "10.0"));
    project.run(0).says("dollars(amount) < 3", "orders is not ready");
    assertThat(
            project.rows(
                "select count(distinct rule_version) from quality.results where rule_version is not"
                    + " null and check_name = 'cheap'"))
        .containsExactly("2");
  }

  @Test
  void macrosShapeADeliveryAndHideNothingFromTracing() {
    project.write(
        "weir.yml",
        """
        macros:
          is_gone(): op = 'D'
          contact(): lower(email)
          salted(x): md5(x || '${env:SALT}')
          everyone(): select * from people
          stamp(): current_date
        """);
    project.contract(
        "people",
        """
        from: {files: 'inbox/*/people.csv'}
        load: merge
        key: id
        delete_when: is_gone()
        columns:
          id: int
          op: text
          email: {type: text, sensitive: true}
          copy: {type: text, compute: contact()}
          hash: {type: text, compute: salted(op)}
        checks: [{holds: copy = 'x', on_fail: warn}]
        """);
    project.deliver(1, "people", "id,op,email", "1,I,Ann@example.com", "2,D,bo@example.com");
    project.contract(
        "marts/revenue",
        "from: {sql_file: revenue.sql}\nchecks: [{holds: c = 'x', on_fail: warn}]");
    project.write("tables/marts/revenue.sql", "select contact() as c, stamp() from everyone()");

    assertThat(project.run(0).out() + project.docs())
        .contains("salted(op)")
        .doesNotContain("ann@", "s3cret");
    assertThat(project.rows("select c from revenue")).containsExactly("ann@example.com");
    Clock tomorrow = Clock.offset(Clock.systemUTC(), Duration.ofDays(1));
    new PipelineProject(root, project.environment(), tomorrow).run(0).says("revenue");

    query("select 1 as a,\n  cast(contact() as int) as n from people");
    assertThat(project.run(3).says("tables/marts/revenue.sql:2:3").out()).doesNotContain("ann@");
  }

  @Test
  void anErrorPointsIntoTheFile() {
    project.run(0);
    query("\uFEFFselect dollars(amount),\r\n  amont\r\nfrom orders;");
    project
        .run(2)
        .says(
            "tables/marts/revenue.sql:2:3: the SQL is wrong",
            "amont",
            "Correct tables/marts/revenue.sql or");
    query("select '${env:SALT}' as salt, cast('x' || id as int) from orders");
    project.run(3).says("tables/marts/revenue.sql:1:31: Conversion Error");
    query("select id\nfrom ordrs");
    project.run(2).says("tables/marts/revenue.sql:2:6: there is no table 'ordrs'");
    query("select id\nfrom orders where\n\n");
    project.run(2).says("tables/marts/revenue.sql:2:17: the SQL is wrong");
    query("-- {{ fine }}\nselect '{{1}}' from {{ ref('orders') }}");
    project.run(2).says("tables/marts/revenue.sql:2:21: this is Jinja");
    query("from orders where id::text > '{{ var(\"least\") }}'");
    project.run(2).says("tables/marts/revenue.sql:1:30: this is Jinja");
    query("-- to do\n;");
    project.run(2).says("tables/marts/revenue.sql: the file has no query");
    project.contract("marts/revenue", "from: {sql_file: gone.sql}");
    project.run(2).says("tables/marts/revenue.yml:1: there is no file tables/marts/gone.sql");
    project.contract("marts/revenue", "from: {sql_file: revenue.sql, sql: select 1}");
    project.run(2).says("exactly one of");
    project
        .sql("select\n  dollars('x' || id) from orders")
        .exits(2)
        .says("weir.yml:2:25: in the macro dollars, called at query:2:3");
  }

  @Test
  void noOutputReplacesAQuery() {
    query("select 1");
    OutputFileGuard guard =
        new OutputFileGuard(root, new Environment(Map.of()))
            .option("--out", root.resolve("tables/marts/revenue.sql"));
    assertThatThrownBy(guard::verify).hasMessageContaining("the query of tables/marts/revenue.yml");
  }

  @Test
  @Tag("slow")
  void refusesAnArgumentThatTheMacrosOwnTableHasToo() {
    project.write("weir.yml", "macros:\n  same(x): select count(*) from orders where id = x\n");
    query("select same(amount) as n\nfrom (select 1 as amount) t");
    project.run(2).says("revenue.sql:1:13: the macro same reads orders, whose own column 'amount'");

    query("select same(t.amount) + same(other) as n from (select 1 as amount, 2 as other) t");
    project.run(0);
    assertThat(project.rows("select n from revenue")).containsExactly("2");
  }
}
