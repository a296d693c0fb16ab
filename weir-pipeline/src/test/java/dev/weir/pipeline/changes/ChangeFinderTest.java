package dev.weir.pipeline.changes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.core.Json;
import dev.weir.core.change.PlanResult;
import dev.weir.core.change.VersionComparer;
import dev.weir.core.diff.VersionDiff;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.settings.Invocation;
import dev.weir.pipeline.OverlayRun;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.report.json.PlanJson;
import dev.weir.report.text.PlanMarkdown;
import dev.weir.report.text.PlanText;
import dev.weir.report.text.TerminalStyle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeFinderTest {
  private static final TerminalStyle PLAIN = new TerminalStyle(false);
  private static final String ORDERS =
      """
      from: {files: 'inbox/*/orders.csv'}
      columns:
        id: {type: int, checks: [unique]}
        amount: %s
      """;
  private static final String REVENUE =
      """
      from: {sql: 'select id % 2 as kind, sum(amount) / DIVISOR as total from orders group by 1'}
      checks: [{name: big, holds: total > 5, on_fail: warn}]
      """;

  private PipelineProject project;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new PipelineProject(folder);
    project.contract("orders", ORDERS.formatted("int"));
  }

  /** Its text has both the terminal's and the Markdown. */
  private CallResult<PlanResult> plan(String... tables) {
    Project read = Project.read(project.settings());
    TableSelection selection = TableSelection.parse(List.of(tables), read);
    PlanResult plan =
        OverlayRun.plan(
            read,
            selection,
            planned -> ChangeFinder.describe(planned, selection, VersionDiff::compare));
    String text = PlanText.of(read, plan, PLAIN) + PlanMarkdown.of(read, plan);
    return CallResult.of(plan, plan.run().exitCode(), text)
        .withJson(() -> Json.pretty(PlanJson.of(plan, Invocation.PLAIN)));
  }

  private static List<String> summary(JsonNode step) {
    List<String> tables = new ArrayList<>();
    for (JsonNode table : step.get("tables")) {
      tables.add(
          Stream.of("table", "effect", "added", "removed", "changed")
              .map(key -> table.get(key).asText())
              .collect(Collectors.joining(" ")));
    }
    return tables;
  }

  @Test
  void changedQueryShowsInItsProductAndInThoseBuiltFromIt() {
    project.contract("revenue", REVENUE.replace("DIVISOR", "100"));
    project.contract("grand", "from: {sql: select sum(total) as total from revenue}");
    project.contract("kinds", "from: {sql: select kind from revenue}");
    project.orders(1, "1,1000", "2,700", "3,250");
    project.run(0);
    project.contract("revenue", REVENUE.replace("DIVISOR", "1000"));

    CallResult<PlanResult> plan = plan().exits(0);

    assertThat(summary(plan.json()))
        .containsExactly("revenue changed 0 0 2", "grand changed 0 0 1", "kinds equal 0 0 0");
    plan.says(
        "A run would publish release 2, which changes 2 tables.",
        "Its definition has changed.",
        "The check big goes from passed to warned.",
        "~ kind=1: total 12.5 -> 1.25",
        "It reads revenue, which this release includes.",
        "~ total 19.5 -> 1.95",
        "with the same columns and rows");
  }

  @Test
  void appendReadsNoFileThatTheTableAlreadyHas() {
    project.contract(
        "orders", "from: {files: 'inbox/*/orders.csv'}\ncolumns: {id: int, amount: int}");
    project.orders(1, "1,10", "2,20");
    project.run(0);
    project.orders(2, "3,30");
    Project read = Project.read(project.settings());
    List<Long> sizes = new ArrayList<>();
    VersionComparer counting =
        (engine, versions) -> {
          sizes.addAll(
              List.of(
                  engine.count(versions.before().rows()),
                  engine.count(versions.after().rows()),
                  versions.shared()));
          return VersionDiff.compare(engine, versions);
        };

    PlanResult plan =
        OverlayRun.plan(
            read,
            TableSelection.ALL,
            planned -> ChangeFinder.describe(planned, TableSelection.ALL, counting));

    assertThat(sizes).containsExactly(0L, 1L, 2L);
    assertThat(plan.run().tables().get(0).difference().details()).containsEntry("unchanged", 2L);
  }

  @Test
  @Tag("slow")
  void blockedHeldNewAndContractlessTablesAreListed() throws IOException {
    project.contract("revenue", REVENUE.replace("DIVISOR", "1"));
    project.contract("old", "from: {sql: select 1 as n from orders}");
    project.orders(1, "1,10");
    project.run(0);
    Files.delete(project.root().resolve("tables/old.yml"));
    project.contract("rates", "from: {files: rates.csv}");
    project.write("rates.csv", "rate\n2\n");
    project.orders(2, "2,20");
    project.orders(3, "2,30");

    CallResult<PlanResult> plan = plan().exits(1);

    assertThat(summary(plan.json()))
        .containsExactlyInAnyOrder(
            "orders blocked 1 0 0",
            "rates new 1 0 0",
            "revenue held 0 0 0",
            "old no_contract 0 0 0");
    plan.says(
        "1 table would be blocked.",
        "BLOCKED inbox/3/orders.csv",
        "id_unique goes from passed to failed",
        "It waits for orders");
    assertThat(summary(plan("rates").exits(0).json())).containsExactly("rates new 1 0 0");
  }

  @Test
  void lakeThatDoesNotExistIsNamedAsEmpty() {
    project.orders(1, "1,10");
    plan().exits(0).says("PLAN. The lake has no release yet. A run would publish release 1");
  }

  @Test
  void replayIsShownApartFromTheRun() {
    project.contract("revenue", REVENUE.replace("DIVISOR", "1"));
    project.orders(1, "1,10", "2,-20", "4,30");
    project.run(0);
    project.contract(
        "orders",
        ORDERS.formatted(
            "{type: int, compute: amount * 2, checks: [{between: {min: 0}, on_fail: quarantine,"
                + " max_failures: 1}]}"));

    CallResult<PlanResult> plan = plan().exits(0);

    assertThat(summary(plan.json())).containsExactly("orders unchanged 0 0 0");
    JsonNode replay = plan.json().get("replay");
    assertThat(replay.get("command").asText()).isEqualTo("weir replay orders");
    assertThat(summary(replay)).containsExactly("orders changed 0 1 2", "revenue changed 0 0 2");
    assertThat(replay.at("/tables/0/quarantined/after").asLong()).isEqualTo(1);
    plan.says("needs a replay", "~ id=1: amount 10 -> 20", "- id=2: amount=-20");
  }

  @Test
  @Tag("slow")
  void checksThatComeAndGoAreNamed() {
    String sums =
        """
        from: {sql: select sum(amount) as total from orders}
        key: total
        checks: [{name: %s, holds: total > 0}]
        """;
    project.contract("sums", sums.formatted("first"));
    project.orders(1, "1,10");
    project.run(0);
    project.contract("sums", sums.formatted("second"));

    assertThat(plan().value().run().tables().get(0).checks())
        .extracting(Object::toString)
        .containsExactly(
            "CheckChange[check=second, before=null, after=passed]",
            "CheckChange[check=first, before=passed, after=null]");
  }

  @Test
  @Tag("slow")
  void onlyTheSameDeliveryShowsThatACheckHasComeToPass() {
    String lenient = "max_invalid: 1\n" + ORDERS;
    project.contract("orders", lenient.formatted("int"));
    project.orders(1, "1,10", "2,2.5");
    project.run(0);
    project.orders(2, "3,30");

    assertThat(plan().value().run().tables().get(0).checks()).isEmpty();
    project.contract("orders", lenient.formatted("double"));
    plan()
        .says(
            "The check records goes from quarantined to passed.",
            "~ amount int -> amount double",
            "1 to 0");
  }

  @ParameterizedTest
  @CsvSource({"'sensitive: true', 'sensitive: false'", "'description: x', 'sensitive: true'"})
  void valuesThatAreSensitiveBeforeOrAfterTheChangeAreHidden(String before, String after) {
    String people =
        """
        from: {files: 'inbox/*/people.csv'}
        load: merge
        key: email
        columns:
          email: {type: text, %s, checks: [{length: {max: 3}, on_fail: warn}]}
          age: int
        """;
    project.contract("people", people.formatted(before));
    project.contract("loud", "from: {sql: 'select upper(email) as who, age from people'}");
    project.deliver(1, "people", "email,age", "secret1,30");
    project.run(0);
    project.contract("people", people.formatted(after));
    project.contract("loud", "from: {sql: 'select {''it'': email} as packed, age from people'}");
    project.deliver(2, "people", "email,age", "secret1,31", "secret2,40");

    CallResult<PlanResult> plan = plan().exits(0);

    assertThat(plan.toString()).doesNotContainIgnoringCase("secret");
    plan.says("~ email=(hidden): age 30 -> 31");
  }

  @Test
  void failingReplayIsInTheFirstLine() {
    project.orders(1, "1,10");
    project.run(0);
    project.contract("orders", ORDERS.formatted("date"));
    plan()
        .exits(0)
        .says(
            "PLAN: REPLAY FAILS. A run would publish nothing. A replay is needed, and it would"
                + " fail.",
            "[!CAUTION]\n> **A run would publish nothing. A replay is needed, and it would");
  }

  @Test
  @Tag("slow")
  void changeConfinedToTheQuarantineOrToViolationsIsAChange() {
    String product =
        """
        from: {sql: 'select id, amount from orders where id <> %s'}
        checks:
          - {holds: amount > 0, on_fail: quarantine, max_failures: 1}
          - {name: large, holds: amount > %s, on_fail: warn}
        """;
    project.contract("paid", product.formatted(3, 15));
    project.orders(1, "1,10", "2,20", "3,-1", "4,-2");
    project.run(0);

    project.contract("paid", product.formatted(4, 15));
    assertThat(summary(plan().json())).containsExactly("paid changed 0 0 0");
    plan().says("quarantine.paid: 1 removed, 1 added, 0 changed");

    project.contract("paid", product.formatted(3, 25));
    assertThat(plan().json().at("/tables/0/side_tables").toString())
        .isEqualTo(
            "[{\"table\":\"violations.paid__large\",\"added\":1,\"removed\":0,\"changed\":0}]");

    project.contract("paid", product.formatted(3, 16));
    assertThat(summary(plan().json())).containsExactly("paid equal 0 0 0");
  }

  @Test
  @Tag("slow")
  void rowThatStopsWaitingLeavesTheQuarantine() {
    project.contract(
        "lines",
        """
        from: {files: 'inbox/*/lines.csv'}
        columns: {id: {type: int, checks: [{references: orders.id, on_fail: wait}]}}
        """);
    project.orders(1, "1,10");
    project.deliver(1, "lines", "id", "1", "2", "3");
    project.run(0);
    project.orders(2, "2,20");
    CallResult<PlanResult> plan = plan().exits(0);
    assertThat(summary(plan.json())).containsExactly("orders changed 1 0 0", "lines changed 1 0 0");
    plan.says("quarantine.lines: 1 removed, 0 added, 0 changed");
  }

  @Test
  @Tag("slow")
  void productWithoutAKeyIsMatchedByItsLeadingColumns() {
    String sums =
        "from: {sql: 'select id %% 2 as odd, id > 2 as late, sum(amount) * %s as total from orders"
            + " group by 1, 2'}";
    project.contract("sums", sums.formatted(1));
    project.orders(1, "1,10", "2,20", "3,30", "4,40");
    project.run(0);
    project.contract("sums", sums.formatted(2));
    CallResult<PlanResult> plan = plan().exits(0);
    assertThat(summary(plan.json())).containsExactly("sums changed 0 0 4");
    plan.says("rows are matched by odd, late");
  }

  @Test
  @Tag("slow")
  void harmlessChangeThatEveryPlanMustTrySaysHowToEndThat() {
    project.orders(1, "1,10");
    project.run(0);
    project.contract("orders", ORDERS.formatted("{type: int, aliases: [sum]}"));
    project.orders(2, "2,20");
    project.run(0);
    assertThat(plan().says("To end that: weir replay orders").value().replay()).isNull();
    project.replay("orders").exits(0);
    assertThat(plan().value().run().notices()).isEmpty();
  }
}
