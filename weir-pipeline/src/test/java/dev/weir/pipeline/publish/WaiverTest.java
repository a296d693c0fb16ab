package dev.weir.pipeline.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.PipelineProject;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests {@code warn_until}. */
class WaiverTest extends OrdersFixture {
  private static final String BARE =
      "from: {files: 'inbox/*/orders.csv'}\ncolumns: {id: int, amount: int}\n";

  private PipelineProject at(String time) {
    return new PipelineProject(
        project.root(), Map.of(), Clock.fixed(Instant.parse(time), ZoneId.of("Asia/Tokyo")));
  }

  private PipelineProject lastMoment() {
    return at("2026-03-01T23:59:59Z");
  }

  private PipelineProject after() {
    return at("2026-03-02T00:00:00Z");
  }

  private static String waived(String check) {
    return "checks:\n  - {name: positive, " + check + ", warn_until: 2026-03-01}\n";
  }

  @Test
  void itWarnsThroughItsLastDayAndThenFails() {
    assertItEnds("holds: amount > 0");
    assertThat(project.rows("select distinct warn_until from quality.results"))
        .containsExactly("2026-03-01");
    project.orders(2, "2,-1");
    after().run(1).says("ended with 2026-03-01");
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {"sql: select id from orders where amount < 0", "min: {column: amount, min: 0}"})
  void everyKindOfCheckEndsAlike(String check) {
    assertItEnds(check);
  }

  private void assertItEnds(String check) {
    project.contract("orders", BARE + waived(check));
    project.orders(1, "1,-1");
    lastMoment().run(0).says("warning positive", "only warns up to and including 2026-03-01");
    lastMoment().readiness().exits(0).says("positive only warns up to and including 2026-03-01");
    assertThat(lastMoment().docs()).contains("Warns up to and including 2026-03-01");

    after().readiness().exits(1);
    after().run(0).says("orders is not ready");
    after().replay("orders").exits(0);
    after().readiness().exits(1).says("do not meet positive");
    assertThat(project.ids()).containsExactly("1");
  }

  @Tag("slow")
  @Test
  void rowsThatItSparedFromQuarantineGoThereInALaterReplay() {
    project.contract("orders", BARE + waived("holds: amount > 0, on_fail: quarantine"));
    project.orders(1, "1,-1", "2,5");
    lastMoment().run(0).says("2 loaded + 0 quarantined");
    after().run(0).says("orders is not ready");
    after().replay("orders").exits(0).says("1 loaded + 1 quarantined");
    after().readiness().exits(0);
  }

  @Tag("slow")
  @Test
  void aBlockDoesNotProlongIt() {
    project.contract("orders", BARE + waived("holds: amount > 0") + "  - holds: id > 1\n");
    project.orders(1, "1,-1");
    lastMoment().run(1);
    project.contract("orders", BARE + waived("holds: amount > 0"));
    after().run(1).says("FAILED positive");
  }

  @Tag("slow")
  @Test
  void aProductIsJudgedAgainWhenItEnds() {
    project.contract("orders", BARE);
    project.contract("copy", "from: {sql: select * from orders}\n" + waived("holds: amount > 0"));
    project.orders(1, "1,-1");
    lastMoment().run(0);
    after().readiness("copy").exits(1).says("ended with 2026-03-01");
    after().run(1).says("BLOCKED copy");
  }

  @Tag("slow")
  @Test
  void aReplayKeepsTheOrphansThatItLetThrough() {
    project.contract("paid", BARE.replace("orders", "paid") + "load: replace\n");
    project.contract("orders", BARE + waived("references: {columns: id, to: paid.id}"));
    project.deliver(1, "paid", "id,amount", "1,1");
    project.orders(1, "2,10");
    lastMoment().run(0);
    project.orders(2, "1,10");
    after().run(0);
    after().replay("orders").exits(0);
    after().readiness().exits(1);
  }

  @Test
  void weirCheckHonoursItUnlessTheCheckCannotRun() {
    Path data = project.write("data.csv", "amount\n-1\n");
    Path suite =
        project.write(
            "suite.yml", "checks: [{between: {column: amount, min: 0}, warn_until: 2999-01-01}]");
    project.contract("orders", BARE);
    project.check(data, suite).exits(0);
    project.write(
        "suite.yml", "checks: [{between: {column: amount, min: 0}, warn_until: 2020-01-01}]");
    project.check(data, suite).exits(1);
    project.write("suite.yml", "checks: [{not_null: other, warn_until: 2999-01-01}]");
    project.check(data, suite).exits(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{not_null: amount, on_fail: warn, warn_until: 2027-01-01}|has no effect",
        "{not_null: id, warn_until: 2027-01-01}|guards the table's key",
        "{unique: id, warn_until: 2027-01-01}|guards the table's key",
        "{not_null: amount, warn_until: 2027-02-30}|a date such as"
      })
  void itIsRefusedWhereItMakesNoSense(String check, String message) {
    project.contract("orders", BARE + "key: id\nchecks: [" + check + "]\n");
    project.status().exits(2).says(message);
  }

  @Tag("slow")
  @Test
  void aReplayRepeatsAReadmissionThatItAllowed() {
    project.contract(
        "orders",
        BARE
            + "checks: [{name: positive, holds: amount > 0, on_fail: quarantine, max_failures:"
            + " 1}]");
    project.orders(1, "1,-1", "2,5");
    at("2026-02-01T00:00:00Z").run(0);
    project.contract(
        "orders", BARE + waived("holds: amount > 0, on_fail: quarantine, max_failures: 1"));
    lastMoment().readmit("orders").exits(0);
    assertThat(project.ids()).containsExactly("1", "2");
    after().replay("orders").exits(0);
    assertThat(project.ids()).containsExactly("1", "2");
    after().readiness().exits(1);
  }
}
