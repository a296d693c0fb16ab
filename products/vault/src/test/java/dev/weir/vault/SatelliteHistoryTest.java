package dev.weir.vault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.LakeDamage;
import dev.weir.pipeline.fixture.LakeDamage.Harm;
import dev.weir.pipeline.fixture.LakeDamage.Kind;
import dev.weir.pipeline.fixture.OrdersFixture;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A satellite keeps its history through late rows and through damage. */
class SatelliteHistoryTest extends OrdersFixture {
  private void orders(int night, String... rows) {
    project.deliver(night, "orders", "id,customer,at", String.join("\n", rows));
  }

  private void customers(int night, String... ids) {
    project.deliver(night, "customers", "id", String.join("\n", ids));
  }

  @Test
  void aSatelliteGainsTheVersionThatIsAdmitted() {
    project.contract(
        "customers", "from: {files: 'inbox/*/customers.csv'}\nkey: id\ncolumns: {id: int}\n");
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.csv'}
        load: merge
        key: id
        watermark: at
        columns:
          id: int
          customer: {type: int, checks: [{references: customers.id, on_fail: wait}]}
          at: int
        """);
    customers(1, "1");
    project.contract("sat", "from: {vault: {satellite: order, of: orders}}\n");
    orders(1, "1,2,5");
    orders(2, "1,1,4");
    project.run(0);
    customers(3, "2");
    project.run(0);
    String history = "select customer from sat order by load_time";
    assertThat(project.rows(history)).containsExactly("1", "2");
    orders(4, "1,1,6");
    project.run(0);
    project.replay("orders").exits(0);
    assertThat(project.rows(history)).containsExactly("1", "2", "1");
  }

  @Test
  void aDamagedSatelliteGetsItsHistoryBackFromItsInput() throws IOException {
    project.contract(
        "people",
        "{from: {files: 'inbox/*/people.csv'}, load: merge, key: [id], columns: {id: int, town:"
            + " text}}");

    project.contract(
        "sat_person",
        "from: {vault: {satellite: person, of: people, key: [id], attributes: [town]}}");
    for (int night = 1; night <= 2; night++) {
      project.deliver(night, "people", "id,town", "1,t" + night);
      project.run(0);
    }
    List<String> history = project.rows("from sat_person order by all");
    assertThat(history).hasSize(2);
    project.replay("sat_person").exits(2).says("is a product");
    LakeDamage.harm(project, "tables.sat_person", Kind.DATA, Harm.DELETED);
    project.replay("sat_person").exits(0).says("people is replayed too");
    assertThat(project.rows("from sat_person order by all")).isEqualTo(history);
  }
}
