package dev.weir.pipeline.unittest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.core.result.TestReport;
import dev.weir.core.result.TestResult;
import dev.weir.pipeline.fixture.PipelineProject;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the tests of products. */
class ProductTestsTest {
  private PipelineProject project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new PipelineProject(folder);
    project.contract(
        "orders",
        """
        from: {files: '${env:INBOX}/orders.csv'}
        columns: {id: int, customer: text, amount: 'decimal(8,2)', status: text, day: date}
        """);
    project.contract("raw", "from: {files: raw.csv}");
    project.contract("other", "from: {files: other.csv}");
  }

  private void product(String table, String sql, String rest) {
    project.contract(table, "from:\n  sql: >\n    " + sql.replace("\n", " ") + "\n" + rest);
  }

  private void passes(String sql, String given, String expect) {
    product("p", sql, "tests: [{name: t, given: %s, expect: %s}]".formatted(given, expect));
    project.test().exits(0);
  }

  @Test
  void needsNoLakeAndJudgesRowsAndChecks() {
    product(
        "revenue",
        "select sum(amount) as total from orders where status = 'paid'",
        """
        checks:
          - {name: positive, holds: total > 0}
          - {name: small, holds: total < 100, on_fail: warn}
        tests:
          - name: refunds_do_not_count
            given:
              orders: [{id: 1, amount: 10, status: paid}, {id: 2, amount: 5, status: refunded}]
            expect: [{total: 10}]
          - {name: zero, given: {orders: [{amount: 0, status: paid}]}, fails: [positive]}
          - {name: warning, given: {orders: [{amount: 200, status: paid}]}, fails: small}
          - {name: unasked, given: {orders: [{amount: 0, status: paid}]}, expect: [{total: 0}]}
          - {name: too_few, given: {orders: [{amount: 0, status: paid}]}, fails: []}
          - {name: too_many, given: {orders: [{amount: 1, status: paid}]}, fails: [small]}
        """);
    TestReport report = project.test().exits(1).says("4 passed, 2 failed").value();
    assertThat(Lists.map(report.tests(), TestResult::message))
        .containsExactly(
            "", "", "", "", "the check positive failed", "the check small did not fail");
    assertThat(project.root().toFile().list()).isSubsetOf("tables", "weir.yml");
  }

  @Test
  void aFailureShowsNearRowsPairedAndCountsDuplicates() {
    product(
        "p",
        "select id, customer, amount from orders",
        """
        tests:
          - name: t
            given:
              orders:
                - {id: 1, customer: a, amount: 1}
                - {id: 1, customer: a, amount: 1}
                - {id: 2, customer: '', amount: 2.5}
            expect:
              - {id: 9, customer: z, amount: 9}
              - {id: 2, amount: 2.50}
              - {id: 1, customer: a, amount: 1.00}
        """);
    assertThat(project.test().exits(1).out())
        .isEqualTo(
            """
            FAILED p: t
              tables/p.yml:5: 1 row different, 1 row missing, 1 row unexpected
              row         id  customer                 amount
              ----------  --  -----------------------  ------
              different   2   expected null, found ''  2.50
              missing     9   z                        9.00
              unexpected  1   a                        1.00
              1 other row as expected.

            1 test: 0 passed, 1 failed.
            """);
  }

  @Test
  void yamlChangesNoValue() {
    passes(
        """
        select code || '' as code, version, answer || '' as answer, big + 1 as big, epoch(zoned) as at,
        day + 1 as day, note is null as absent, len(tags) as tags, place.zip as zip, n / 3 as third from raw
        """,
        """
        {raw: [{code: 007, version: 1.10, answer: no, big: 123456789012345678901234567890, note: '',
                zoned: '1970-01-01T02:00:00+02:00', day: 2026-02-28, tags: [], place: {zip: 01067}, n: 1},
               {code: 8, note: null, tags: [a, null]}]}\
        """,
        """
        [{code: 007, version: 1.1, answer: no, big: 123456789012345678901234567891, at: 0,
          day: 2026-03-01, absent: false, tags: 0, zip: '01067', third: 0.3333333333333},
         {code: '8', absent: true, tags: 2}]\
        """);
    passes("select customer from orders", "{orders: [{customer: 1.10}]}", "[{customer: '1.10'}]");
    passes(
        "select * from raw",
        "{raw: [{a: [{x: 1.5}, {y: '2026-01-01 10:00:00'}], b: \"it's\\n\"}]}",
        "[{a: [{x: 1.50}, {y: '2026-01-01T10:00'}], b: \"it's\\n\"}]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          select a.id, b.name, size from raw a left join other b using (id) where a.gone is null | [{id: 1, name: null, size: null}]
          with o as (select * from raw) select id, date_trunc('day', o.seen) as d, lower(x) as l from o | [{id: 1, d: null}]
          select id, year(x) + month(y) as n, z + 1 as m from raw | [{id: 1, n: null}]
          select row_number() over (partition by b.k order by b.t) as n from raw join other b on true order by b.u | [{n: 1}]
          select id, a from (select * from raw union all select * from other) | [{id: 1}, {id: 1, a: 5}]
          select id as n from other where a in (select a from raw) | []
          select * exclude (secret) from raw where id in (select id from other group by id, k) | [{id: 1}]
          """)
  void columnsThatNothingDeclaresAndNoRowNamesAreNull(String sql, String expect) {
    String other = sql.contains("other") ? ", other: [{a: 5, id: 1}]" : "";
    passes(sql, "{raw: [{id: 1}]" + other + "}", expect);
  }

  @Test
  void anInputThatIsAProductIsDescribedOrBuiltFromFurtherUpstream() {
    product(
        "paid",
        "select id, customer, amount * 2 as twice, day from orders where status = 'paid'",
        "checks: [{holds: twice > 0, on_fail: quarantine}]");
    product("loose", "select id, coalesce(cost, 0) as cost, seen from raw", "");
    product("calendar", "select * from range(3) t(n)", "");
    String sql = "select typeof(twice) as t, customer || 'x' as c, year(day) as y from paid";
    passes(sql, "{paid: [{customer: 07}]}", "[{t: 'DECIMAL(18,2)', c: 07x, y: null}]");
    passes(
        "select id from paid",
        "{orders: [{id: 1, status: paid, amount: 1}, {id: 2, status: paid, amount: 0}, {id: 3}]}",
        "[{id: 1}]");
    product(
        "p",
        "select id from paid",
        "tests: [{name: t, given: {orders: [{status: paid, amount: 0}]}, expect: [{}]}]");
    project.test().exits(1).says("Built on the way, with rows set aside: paid.");
    passes("select cost, year(seen) as y from loose", "{loose: [{cost: 4.5}]}", "[{cost: 4.5}]");
    passes("select lower(id) as id from loose", "{loose: [{id: '12'}]}", "[{id: '12'}]");
    passes("select id, lower(seen) as s from loose", "{raw: [{id: 1}]}", "[{id: 1, s: null}]");
    passes("select count(*) as n from calendar left join paid on false", "{paid: []}", "[{n: 3}]");
    passes("select id from raw join paid using (id)", "{raw: [{id: 1}]}", "[]");
  }

  @Test
  void checksSeeGivenParentsAndProductsBuiltFromTheTable() {
    product("totals", "select sum(id) as total from p", "");
    product(
        "p",
        "select * from raw",
        """
        columns:
          seen: date
          kind: {checks: [{in: [a, b]}]}
          owner: {checks: [{references: other.id, name: owned}]}
        checks:
          - {name: low, sql: 'select * from totals where total > 5'}
          - holds: size > 0 and lower(label) <> 'x'
        tests:
          - {name: a, given: {raw: [{id: 5, owner: 1}], other: [{id: 1}]}, fails: []}
          - {name: b, given: {raw: [{id: 6, owner: 1}], other: [{id: 2}]}, fails: [low, owned]}
          - {name: c, given: {raw: [{id: 1, owner: x}]}, fails: [owned]}
        """);
    project.test().exits(0);
  }

  @Test
  void nowStopsTheClockForQueriesAndChecks() {
    product(
        "p",
        "select current_date - day as age, day from orders",
        """
        checks: [{name: fresh, freshness: {column: day, max_age: 5d}}]
        tests:
          - {name: a, now: 2001-03-04, given: &rows {orders: [{day: 2001-03-01}]}, expect: [{age: 3}], fails: []}
          - {name: b, now: '2001-03-11T00:30:00+01:00', given: *rows, expect: [{age: 9}], fails: [fresh]}
        """);
    project.test().exits(0);
  }

  @Test
  void aTestThatIsWrittenWronglyIsAnErrorAndSinksNoOther() {
    product("broken", "selec 1", "");
    product(
        "p",
        "select id, amount from orders",
        """
        checks: [{name: positive, holds: amount > 0}]
        tests:
          - {name: good, given: {orders: []}, expect: []}
          - {name: good, given: {orders: []}, expect: []}
          - {name: a, given: {orders: []}}
          - {name: b, given: {order: []}, expect: []}
          - {name: c, given: {orders: [{amout: 1}]}, expect: []}
          - {name: d, given: {orders: []}, expect: [{amout: 1}]}
          - {name: e, given: {orders: []}, fails: [positiv]}
          - {name: f, given: {orders: [], raw: []}, expect: []}
          - {name: g, expect: []}
          - {name: h, given: {orders: [{amount: 1.005}]}, expect: []}
          - {name: i, given: {orders: [{id: 007}]}, expect: []}
          - {name: j, given: {orders: [{customer: Lee, Ann}]}, expect: []}
          - {name: k, given: {orders: []}, expected: []}
          - {name: l, given: {p: []}, expect: []}
          - {name: m, given: {orders: []}, expect: }
          - just words
        """);
    project
        .test()
        .exits(2)
        .says(
            "1 passed, 15 could not run",
            "p.yml:7: another test of p is also named 'good'",
            "p.yml:8: the test asserts nothing",
            "p.yml:9: unknown table 'order'. Did you mean 'orders'?",
            "p.yml:10: orders has no column 'amout'. Did you mean 'amount'?",
            "p.yml:11: p has no column 'amout'. Did you mean 'amount'?",
            "p.yml:12: unknown check 'positiv'. Did you mean 'positive'?",
            "p.yml:13: the rows of raw would not be read",
            "p.yml:14: the test gives no rows",
            "p.yml:15: '1.005' does not fit orders.amount",
            "p.yml:16: '007' does not fit orders.id",
            "p.yml:17: 'Ann' has no value",
            "p.yml:18: unknown key 'expected'",
            "p.yml:19: p is built from other tables",
            "p.yml:20: 'expect' has no value");
    project.test("orders").exits(2).says("orders has no tests", "These tables have tests: p");
  }

  @Test
  void whatWouldStopARunPassesNoTest() {
    String test = "tests: [{name: t, given: {orders: [{id: 1, status: x}]}, expect: []}]";
    product("p", "select status from orders", "columns: {status: int}\n" + test);
    project.test().exits(1).says("records failed");
    product("p", "select status::int as n from orders", test);
    project.test().exits(3);
    product("p", "select id from orders where status = '${env:UNSET}'", test);
    project.test().exits(2).says("UNSET");
    product(
        "p",
        "select id from orders",
        "checks: [{not_null: idd}]\n" + test.replace("expect: []", "fails: [idd_not_null]"));
    project.test().exits(2).says("could not run", "Did you mean 'id'?");
    product(
        "p",
        "select id from raw where amount > 0",
        "tests: [{name: t, given: {raw: [{amout: 1}]}, expect: []}]");
    project.test().exits(2).says("nothing reads the column 'amout', and no row gives 'amount'");
    product("p", "select id from orders", "");
    project.test().exits(2).says("No contract has tests");
  }

  @Test
  void editingTestsBuildsNothingAgain() {
    project.contract("orders", "from: {files: raw.csv}");
    project.write("raw.csv", "id\n1\n");
    product("p", "select id from raw", "");
    project.run(0);
    product("p", "select id from raw", "tests: [{name: unfinished}]");
    project.readiness("p").exits(0);
    project.run(0);
    assertThat(project.releases()).hasSize(1);
  }
}
