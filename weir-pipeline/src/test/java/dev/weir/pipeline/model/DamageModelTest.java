package dev.weir.pipeline.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.LakeDamage;
import dev.weir.pipeline.fixture.LakeDamage.Harm;
import dev.weir.pipeline.fixture.LakeDamage.Harmed;
import dev.weir.pipeline.fixture.LakeDamage.Kind;
import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.StockIceberg;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * Damages each kind of file in turn. No command may then give a wrong answer, other tables must go
 * on, and either repair must bring back the right rows. More: -Dweir.rounds=20 -Dweir.seed=2.
 */
class DamageModelTest extends OrdersFixture {
  private static final List<String> TABLES =
      List.of("tables.total", "quarantine.orders", "waiting.orders", "violations.orders__small");

  private final Random random = new Random(Long.getLong("weir.seed", 1));
  private final Map<Integer, Integer> orders = new TreeMap<>();
  private int night;

  @Test
  void damageIsNeverDataAndStopsOneTable() throws IOException {
    project.contract("shops", "{from: {files: 'inbox/*/shops.csv'}, columns: {id: int}}");
    project.contract("other", "{from: {files: 'inbox/*/other.csv'}, columns: {id: int}}");
    project.contract("total", "from: {sql: 'select sum(amount)::int as amount from orders'}");
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.csv'}
        load: merge
        key: [id]
        partition_by: [shop]
        columns:
          id: int
          shop: {type: int, checks: [{references: shops.id, on_fail: wait}]}
          amount: {type: int, checks: [{between: {min: 0}, on_fail: quarantine, mostly: 0.1}]}
        checks:
          - {name: small, holds: amount < 5, on_fail: warn}
        """);
    project.deliver(1, "shops", "id", "0", "1");
    deliver();
    run().exits(0);
    for (int round = 0; round < Integer.getInteger("weir.rounds", 1); round++) {
      List<Kind> kinds = new ArrayList<>(List.of(Kind.values()));
      Collections.shuffle(kinds, random);
      for (int i = 0; i < kinds.size(); i++) {
        trial("tables.orders", kinds.get(i), (i + round) % 2 == 0);
        trial(TABLES.get(i), kinds.get(i), (i + round) % 2 == 1);
      }
    }
    project.clean(1).exits(0);
    assertRight();
  }

  private void deliver() {
    night++;
    int id = 1 + random.nextInt(night + 2);
    int amount = 5 + random.nextInt(100);
    project.deliver(
        night,
        "orders",
        "id,shop,amount",
        id + "," + id % 2 + "," + amount,
        (100 + night) + ",1,-1",
        (1000 + night) + ",7,1");
    project.deliver(night, "other", "id", "" + night);
    orders.put(id, amount);
  }

  private CallResult<?> run() {
    return project.run();
  }

  private void trial(String table, Kind kind, boolean restores) throws IOException {
    String owner = table.equals("tables.total") ? "total" : "orders";
    String query = "from " + table.replace("tables.", "") + " order by all";
    List<Path> files = LakeDamage.files(project, table, kind);
    Harm harm = List.of(Harm.values()).get(random.nextInt(Harm.values().length));
    Harmed harmed = LakeDamage.harm(files.get(random.nextInt(files.size())), harm, random);
    String[] message = {harmed.file().toString(), "replay " + owner};

    project.sql(query).exits(3).says(message);
    project.readiness("total").exits(3).says(message);
    project.readiness("other").exits(0);
    Set<Path> before = project.files("lake/tables").keySet();
    if (kind != Kind.DATA || harm != Harm.BIT_FLIPPED) {
      project.clean(1).exits(3).says(message);
    }
    assertThat(before).allMatch(Files::exists);

    String total = "select amount from total";
    List<String> published = owner.equals("total") ? List.of() : project.rows(total);
    deliver();
    run().exits(3).says(message);
    assertThat(project.rows("select count(*) from other")).containsExactly("" + night);
    if (owner.equals("orders")) {
      assertThat(project.rows(total)).isEqualTo(published);
    }

    if (restores) {
      harmed.restore();
      run().exits(0);
    } else {
      project.replay(owner).exits(0).says(harmed.file().toString());
    }
    assertRight();
    project.status().exits(0);
    if (restores) {
      // Other engines find the release that the table had missed.
      long missed = project.releases().size() - 1L;
      assertThat(StockIceberg.records(project, table, missed)).isPositive();
    }
  }

  private void assertRight() {
    assertThat(project.rows("select id, amount from orders order by id"))
        .isEqualTo(
            orders.entrySet().stream().map(row -> row.getKey() + "|" + row.getValue()).toList());
    assertThat(project.rows("select amount, (select count(*) from quarantine.orders) from total"))
        .containsExactly(
            orders.values().stream().mapToInt(amount -> amount).sum() + "|" + 2 * night);
  }
}
