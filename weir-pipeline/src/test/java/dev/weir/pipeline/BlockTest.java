package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.result.Outcome;
import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what a failed delivery blocks, and what clears the block. */
class BlockTest extends OrdersFixture {
  private void blockSecondNight() {
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, "2,20", "3,-1");
    project.run(1).says("BLOCKED orders", "line 3: amount = -1", "skip 2");
  }

  @Test
  void blockLeavesEveryTableUnchangedAndLasts() throws IOException {
    project.contract("total", "from: {sql: 'select sum(amount) as amount from orders'}");
    project.orders(1, "1,10");
    project.run(0);
    Map<Path, Integer> tables = project.files("lake/tables");
    Map<Path, Integer> quarantine = project.files("lake/quarantine");
    project.orders(2, "2,20", "3,-1");
    project.run(1).says("No table changed", "held total");
    Files.delete(project.root().resolve("inbox/2/orders.csv"));
    project.run(1).says("BLOCKED orders");
    project.status().exits(1).says("BLOCKED orders", "line 3: amount = -1");

    assertThat(project.files("lake/tables")).isEqualTo(tables);
    assertThat(project.files("lake/quarantine")).isEqualTo(quarantine);
    assertThat(project.ids()).containsExactly("1");
    assertThat(project.releases()).containsExactly("1");
    assertThat(
            project.rows(
                "select run, release, rows_failed from quality.results where status = 'failed'"
                    + " order by run"))
        .containsExactly("2|null|1", "3|null|1");
  }

  @Test
  void correctedFileClearsItAndKeepsItsPlace() {
    blockSecondNight();
    project.orders(3, "3,40");
    project.run(1).says("held orders inbox/3/orders.csv");
    project.orders(2, "2,20", "3,1");
    project.run(1).says("a newer file took the place of delivery 2", "BLOCKED orders inbox/3/");
    assertThat(project.rows("from orders order by id")).containsExactly("1|10", "2|20", "3|1");
    assertThat(project.states("orders"))
        .containsExactly("published", "superseded", "blocked", "published");
  }

  @Test
  void changedContractClearsIt() {
    blockSecondNight();
    project.contract("orders", ProjectFolder.ORDERS.replace("min: 0", "min: -5"));
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "inbox/2/orders.csv", "./inbox/2/orders.csv"})
  void skipClearsIt(String which) {
    blockSecondNight();
    assertThat(project.skip(which).exits(0).value())
        .extracting(Outcome::delivery)
        .containsExactly(2L);
    project.orders(3, "4,40");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "4");
  }

  @Test
  void skipRefusesWhatIsPublished() {
    blockSecondNight();
    project.skip("1").exits(2).says("delivery 2 (inbox/2/orders.csv)");
  }

  @Test
  void goodNightsPublishAndLaterOnesAreHeldUnjudged() {
    project.orders(1, "1,10");
    project.orders(2, "2,-1");
    project.orders(3, "3,30");
    project.orders(4, "4,many");
    project.run(1);
    assertThat(project.ids()).containsExactly("1");
    assertThat(project.states("orders")).containsExactly("published", "blocked", "held", "held");
  }

  @Test
  void unrelatedTablesGoOn() {
    project.contract("notes", "from: {files: 'inbox/*/notes.csv'}");
    project.deliver(1, "notes", "a,b", "1,x");
    project.orders(1, "1,-1");
    project.run(1).says("Release 1 has new data for notes");
    assertThat(project.rows("from notes")).containsExactly("1|x");
    project.sql("from orders").exits(2).says("Nothing of orders has been published");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void keyRepeatedAcrossNightsBlocks(boolean runBetween) {
    project.orders(1, "1,10");
    if (runBetween) {
      project.run(0);
    }
    project.orders(2, "2,20", "1,30");
    project.run(1).says("id_unique", "line 3: id = 1");
    assertThat(project.rows("from orders")).containsExactly("1|10");
  }

  @Test
  void missingOrUndeclaredColumnBlocks() {
    project.contract("orders", ProjectFolder.ORDERS + "checks: [{holds: amount > id}]");
    project.deliver(1, "orders", "id,amuont", "1,10");
    project.run(1).says("amount", "amuont", "Put a corrected file");
  }

  @Test
  void checkThatCannotRunBlocks() {
    project.contract(
        "orders", ProjectFolder.ORDERS + "checks: [{holds: \"('x' || id)::int > 0\"}]");
    project.orders(1, "1,10");
    project.run(3).says("COULD NOT RUN");
    assertThat(project.releases()).isEmpty();
  }
}
