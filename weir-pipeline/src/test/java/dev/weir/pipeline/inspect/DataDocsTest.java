package dev.weir.pipeline.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.result.RunResult;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.report.docs.DataDocsUpdater;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The pages that are written from a lake's journal. */
class DataDocsTest extends OrdersFixture {
  private final List<String> warnings = new ArrayList<>();

  @AfterEach
  void nothingWentWrong() {
    assertThat(warnings).isEmpty();
  }

  private DataDocsUpdater docs() {
    return new DataDocsUpdater(project.settings(), project::readJournal, warnings::add);
  }

  private CallResult<RunResult> run(int exit) {
    return project.run(docs()::update).exits(exit);
  }

  private Document page(String name) {
    return Jsoup.parse(project.read("lake/docs/" + name + ".html"));
  }

  private static List<String> texts(Element within, String selector) {
    return within.select(selector).eachText();
  }

  @Test
  void eachRunHasItsPageAndTheOverviewLeadsWithTheWorst() {
    project.contract("orders", "owner: shop-team\nmax_invalid: 1\n" + ProjectFolder.ORDERS);
    project.contract("total", "from: {sql: select sum(amount)::int as amount from orders}");
    project.write("inbox/2026-03-01/orders.csv", "id,amount\n1,5\nx,5\n2,7\n");
    run(0);
    project.write("inbox/2026-03-02/orders.csv", "id,amount\n3,5\n4,-5\n");
    run(1);

    assertThat(page("runs/1").select(".sum").text())
        .isEqualTo("delivered 3 loaded 2 quarantined 1");
    Document run = page("runs/2");
    assertThat(texts(run, "h1, .sum"))
        .containsExactly("orders is blocked", "delivered 2 loaded 0 quarantined 0 blocked 2");
    assertThat(texts(run, ".finding .aside, .statement, .samples tbody tr, .finding .command code"))
        .containsExactly(
            "Owner: shop-team",
            "Expected amount must be at least 0 Found 1 of 2 rows failed (50%)",
            "3 -5",
            project.settings().invocation().prefix() + " rows orders amount_between --delivery 2");
    assertThat(run.select(".bars i").eachAttr("title"))
        .containsExactly(
            "1 Mar 2026, delivery 1: 0 rows failed (0%)",
            "2 Mar 2026, delivery 2: 1 row failed (50%)");
    assertThat(texts(run, ".batches .badge")).containsExactly("Blocked", "Held");

    Document overview = page("index");
    assertThat(texts(overview, "h1, #tables .badge"))
        .containsExactly("orders is blocked", "Blocked", "Waiting");
    assertThat(overview.select(".bars i").eachAttr("title"))
        .containsExactly(
            "1 Mar 2026: 3 of 4 checks passed (75%)", "2 Mar 2026: 2 of 3 checks passed (66.6%)");
    assertThat(overview.select(".lineage .feeds")).hasSize(1);

    Document table = page("tables/orders");
    assertThat(texts(table, "#quarantine li"))
        .singleElement()
        .asString()
        .startsWith("id not an int")
        .endsWith("1");
    assertThat(texts(table, ".column .figures").get(1))
        .isEqualTo("Missing 0 Distinct 2 Least 5 Greatest 7 Mean 6");
    assertThat(table.select("#contract").text())
        .contains("More than 1 of them block the delivery.", "id must be unique");

    project.skip("2").exits(0);
    docs().update();
    assertThat(texts(page("tables/orders"), "#deliveries .badge"))
        .containsExactly("Skipped", "Published");
    assertThat(page("index").select("h1").text()).isEqualTo("All 2 tables are published");
  }

  @Test
  void rulesShowByGroupAndOverTimeWithTheirVersions() {
    String rule =
        "checks: [{name: small, sql: select * from orders where amount > LIMIT, by: id, on_fail:"
            + " warn}]";
    project.contract("orders", ProjectFolder.ORDERS + rule.replace("LIMIT", "8"));
    project.orders(1, "1,9", "2,6");
    run(0);
    project.contract("orders", ProjectFolder.ORDERS + rule.replace("LIMIT", "5"));
    project.orders(2, "3,1");
    run(0);
    Element rules = page("tables/orders").selectFirst("#rules");
    assertThat(texts(rules, "tbody tr")).containsExactlyInAnyOrder("1 1 1", "2 0 1");
    assertThat(rules.text()).contains("1 new, 1 still open, 0 fixed");
    assertThat(rules.select(".bars .marked").attr("title"))
        .endsWith("delivery 2: 2. The rule changed here.");

    project.rollback(1).exits(0);
    docs().update();
    assertThat(page("index").select("#releases").text()).contains("Rollback to release 1");
    assertThat(texts(page("tables/orders"), "#deliveries .badge"))
        .containsExactly("Undone", "Published");
    assertThat(page("runs/3").select(".hero, .alert").text())
        .contains("A rollback restored an earlier release.", " replay orders");
    assertThat(page("tables/orders").select("#columns").text()).contains("from all 2 rows");
  }

  @Test
  void onlyPagesThatChangedAreWrittenAndMissedRunsAreCaughtUp() throws IOException {
    project.contract("returns", ProjectFolder.ORDERS.replace("orders", "returns"));
    project.orders(1, "1,5");
    run(0);
    List<String> pages = List.of("index", "runs/1", "tables/orders", "tables/returns");
    pages.forEach(name -> project.write("lake/docs/" + name + ".html", "old"));
    run(0);
    assertThat(pages).allMatch(name -> page(name).text().equals("old"));

    project.orders(2, "2,5");
    project.run(0);
    run(0);
    assertThat(pages)
        .filteredOn(name -> page(name).text().equals("old"))
        .containsExactly("runs/1", "tables/returns");
    assertThat(page("runs/2").select("h1").text()).isEqualTo("Release 2 was published");

    Files.delete(project.root().resolve("tables/returns.yml"));
    run(0);
    assertThat(project.root().resolve("lake/docs/tables").toFile().list())
        .containsExactly("orders.html");
  }

  @Test
  void aRunProfilesASampleOfTheLatestDataAndTheCommandAllOfIt() {
    project.orders(1, "-1,7777");
    run(0);
    project.orders(2, IntStream.range(0, 20_000).mapToObj(id -> id + ",1").toArray(String[]::new));
    run(0);
    assertThat(page("tables/orders").select("#columns").text())
        .contains("a sample of its newest files: 20,000 of 20,001 rows")
        .doesNotContain("7777");
    docs().rebuild(Optional.empty());
    assertThat(page("tables/orders").select("#columns").text())
        .contains("from all 20,001 rows", "Greatest 7777");
  }

  @Test
  void theListOfRunsLeadsToEveryEarlierOne() {
    project.orders(1, "1,-5");
    run(1);
    project.alterCatalog(
        "WITH RECURSIVE later(run) AS (SELECT 2 UNION ALL SELECT run + 1 FROM later WHERE run <"
            + " 200) INSERT INTO weir_outcomes SELECT later.run, place, table_name, delivery,"
            + " outcome FROM weir_outcomes, later");
    run(1);
    assertThat(page("runs").select("h2").text()).isEqualTo("Runs 102 to 201");
    assertThat(page("runs").select(".onward").attr("href")).isEqualTo("runs/to-200.html");
    assertThat(page("runs/to-200").select(".onward").attr("href")).isEqualTo("../runs/to-100.html");
    assertThat(page("runs/to-100").select("h2, .onward").text()).isEqualTo("Runs 1 to 100");
  }

  @Test
  void pagesOfOldRunsLeaveTheSiteAndItsCopy() {
    project.write("weir.yml", "docs: {publish: copy}");
    project.orders(1, "1,-5");
    run(1);
    run(1);
    project.alterCatalog(
        "WITH RECURSIVE later(run) AS (SELECT 3 UNION ALL SELECT run + 1 FROM later WHERE run <"
            + " 1200) INSERT INTO weir_outcomes SELECT later.run, place, table_name, delivery,"
            + " outcome FROM weir_outcomes, later WHERE weir_outcomes.run = 1");
    run(1);
    assertThat(project.root().resolve("copy/runs/1.html")).exists();

    project.alterCatalog(
        "UPDATE weir_runs SET summary = json_set(summary, '$.at', '2020-01-01T00:00:00Z') WHERE run"
            + " < 150");
    run(1);
    for (String site : List.of("lake/docs", "copy")) {
      assertThat(project.root().resolve(site + "/runs").toFile().list())
          .contains("101.html", "to-200.html")
          .doesNotContain("1.html", "100.html", "to-100.html");
    }
    assertThat(page("runs/to-200").select(".onward")).isEmpty();
    assertThat(page("runs/101").select("a[href$=/100.html]")).isEmpty();
    assertThat(page("runs/102").select("a[href$=/101.html]")).isNotEmpty();
  }

  @Test
  void runAfterOneThatDiedSaysSoAndWritesTheReport() {
    project.orders(1, "1,10");
    run(0);
    project.write("lake/docs/index.html", "of an earlier run");
    project.alterCatalog("UPDATE weir_lock SET holder = 'dead'");
    run(0).says("did not finish");
    assertThat(project.read("lake/docs/index.html")).contains("orders");
  }
}
