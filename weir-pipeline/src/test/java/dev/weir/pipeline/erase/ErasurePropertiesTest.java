package dev.weir.pipeline.erase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.pipeline.fixture.ErasingProject;
import dev.weir.pipeline.fixture.PipelineProject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/**
 * Plays one history on two lakes. One erases a customer, and the other never gets that customer's
 * records, so it is the model: afterwards both must be the same in every kept release.
 */
@Tag("slow")
class ErasurePropertiesTest {
  private static final int PEOPLE = 4;
  private static final List<String> QUERIES =
      List.of(
          "from customers order by all",
          "from orders order by all",
          "from totals order by all",
          "select delivery, raw from quarantine.customers order by all",
          "select delivery, raw from quarantine.orders order by all");
  private static final String COUNTS =
      "select delivery, state, delivered, loaded, quarantined, waiting from quality.deliveries"
          + " order by 1";

  private ErasingProject lake;
  private ErasingProject model;
  private Random random;
  private int night;
  private int serial;

  /** A snapshot must not take the parent of an order away. */
  private boolean isWhole;

  private boolean hasErased;

  @Property(tries = 4, seed = "18", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void anErasedLakeIsOneThatNeverHadTheRows(@ForAll long seed) {
    try (Scratch scratch = Scratch.temporary()) {
      lake = new ErasingProject(scratch.newFile("lake"));
      model = new ErasingProject(scratch.newFile("model"));
      random = new Random(seed);
      night = 0;
      hasErased = false;
      start(List.of("merge", "merge", "append", "replace").get(random.nextInt(4)));
      for (int step = 2 + random.nextInt(3); step > 0; step--) {
        step();
      }
      lake.eraseCascading("customers", "email like 'person1.%' or id = 1").exits(0);
      hasErased = true;
      assertSame();
      step();
      assertSame();
      both(project -> project.replay("customers", "orders"));
      assertSame();
    }
  }

  private void start(String load) {
    isWhole = load.equals("replace");
    String options =
        (load.equals("replace") ? "allow_loss: true\n" : "")
            + (random.nextBoolean() ? "partition_by: [town]\n" : "");
    both(
        project -> {
          project.contract(
              "customers",
              "from: {files: 'inbox/*/customers.csv'}\nload: "
                  + load
                  + "\nkey: [id]\nmax_invalid: 100%\n"
                  + options
                  + "columns: {id: int, email: text, town: text, age: {type: int, checks:"
                  + " [{between: {min: 0}, on_fail: quarantine, max_failures: 99}]}}");
          project.contract(
              "orders",
              "from: {files: 'inbox/*/orders.csv'}\n"
                  + "columns: {id: int, note: text, customer: {type: int, checks: [{references:"
                  + " customers.id, on_fail: wait}]}}");
          project.contract(
              "totals",
              "from: {sql: 'select town, count(o.id) as n, max(email) as contact from customers c"
                  + " left join orders o on c.id = o.customer group by 1'}");
        });
    deliver();
    both(PipelineProject::run);
  }

  private void step() {
    int choice = random.nextInt(8);
    long latest = lake.releases().size();
    if (choice == 0 && latest > 1) {
      both(project -> project.rollback(latest - 1));
      both(project -> project.replay("customers", "orders"));
    } else if (choice == 1) {
      both(project -> project.clean(2));
    } else if (choice == 2) {
      both(project -> project.replay("customers"));
    } else {
      deliver();
      if (choice == 3) {
        deliver();
      }
      both(PipelineProject::run);
    }
  }

  private void deliver() {
    night++;
    // One customer is in every file, so that the model's files are never empty or repeated.
    List<String> customers = new ArrayList<>(List.of("0,person0." + ++serial + "@x.org,Leeds,1"));
    List<String> orders = new ArrayList<>(List.of(++serial + ",note,0"));
    for (int id = 1; id < PEOPLE; id++) {
      if (night == 1 || isWhole || random.nextInt(4) > 0) {
        String town = List.of("Leeds", "York", "home" + id + "town").get(random.nextInt(3));
        String age = List.of("20", "30", "40", "-1", "old").get(random.nextInt(5));
        customers.add(id + ",person" + id + "." + ++serial + "@x.org," + town + "," + age);
      }
      if (random.nextBoolean()) {
        orders.add(++serial + ",for person" + id + ".," + id);
      }
    }
    if (night == 1) {
      customers.removeIf(row -> row.startsWith("1,"));
      customers.add("1,person1.0@x.org,home1town,20");
    }
    Collections.shuffle(customers, random);
    deliver("customers", "id,email,town,age", customers);
    deliver("orders", "id,note,customer", orders);
  }

  private void deliver(String table, String header, List<String> rows) {
    List<String> others = Lists.filter(rows, row -> !row.contains("person1."));
    lake.deliver(night, table, header, String.join("\n", hasErased ? others : rows));
    model.deliver(night, table, header, String.join("\n", others));
  }

  private void both(Consumer<ErasingProject> command) {
    List.of(lake, model).forEach(command);
  }

  private void assertSame() {
    lake.assertGone("person1.", "home1town");
    for (String release :
        lake.rows("select release from quality.releases where expired_at is null")) {
      for (String query : QUERIES) {
        assertThat(lake.rows(query, Long.parseLong(release)))
            .as("%s in release %s", query, release)
            .isEqualTo(model.rows(query, Long.parseLong(release)));
      }
    }
    assertThat(lake.rows(COUNTS)).isEqualTo(model.rows(COUNTS));
  }
}
