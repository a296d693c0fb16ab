package dev.weir.pipeline.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plays random histories of a sender and an operator, and compares the table with a model. */
@Tag("slow")
class AcceptHistoryTest extends OrdersFixture {
  private static final String CONTRACT =
      """
      from: {files: 'inbox/*/orders.csv'}
      columns:
        id: {type: int, checks: [unique]}
        amount: int
      checks:
        - holds: amount <> -1
        - sql: select id, amount from orders where amount = -2
        - {holds: amount <> -3, on_fail: quarantine, max_failures: 0}
      """;

  private final List<String> table = new ArrayList<>();
  private final Set<Integer> ids = new HashSet<>();
  private int quarantined;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void onlyNewBadRowsBlockAndOnlyAcceptedOnesArePublished(int seed) {
    Random random = new Random(seed);
    project.contract("orders", CONTRACT);
    for (int night = 1; night <= 8; night++) {
      int id = random.nextInt(5) == 0 ? 1 + random.nextInt(night) : night;
      String amount = List.of("-1", "-2", "-3", "x", "5", "6", "7").get(random.nextInt(7));
      String good = (100 + night) + ",1";
      project.orders(night, good, id + "," + amount);
      boolean isAside = amount.equals("x") || amount.equals("-3");
      boolean isBad = isAside || amount.startsWith("-") || ids.contains(id);
      String path = "inbox/" + night + "/orders.csv";
      project.run(isBad ? 1 : 0);
      if (isBad && random.nextInt(4) == 0) {
        project.skip(path).exits(0);
        continue;
      }
      if (isBad) {
        project.accept(path).exits(0);
      }
      table.add(good);
      if (isAside) {
        quarantined++;
      } else {
        table.add(id + "," + amount);
        ids.add(id);
      }
      int release = project.releases().size();
      if (random.nextInt(3) == 0) {
        if (release > 1 && random.nextBoolean()) {
          project.rollback(1 + random.nextInt(release - 1)).exits(0);
        }
        project.replay("orders").exits(0);
      }
      project.readiness().exits(0);
      assertThat(project.rows("select id || ',' || amount from orders"))
          .containsExactlyInAnyOrderElementsOf(table);
    }
    assertThat(project.rows("select sum(quarantined) from quality.deliveries"))
        .containsExactly("" + quarantined);
  }
}
