package dev.weir.pipeline.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.ExitCode;
import dev.weir.core.result.TableStatus;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.TimedProject;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An operator edits defines, suites and contracts while deliveries come and the clock moves. At
 * each step, whatever is ready must be what a model computes from the published rows.
 */
@Tag("slow")
class OperatorModelTest {
  private static final int SEEDS = Integer.getInteger("weir.operator.seeds", 3);
  private static final int FIRST_SEED = Integer.getInteger("weir.operator.first", 0);
  private static final int STEPS = 14;

  @TempDir Path root;
  private final List<String> story = new ArrayList<>();
  private PipelineProject project;
  private TimedProject timed;
  private Random random;
  private String load;
  private int night;
  private int ids;
  private int defined = 100;
  private int expected = 100;
  private int least;
  private int budget = 1_000;
  private int freshHours = 72;
  private int windowHours = 48;
  private int comments;
  private boolean reconciles;
  private boolean ordersKnowBudget;

  private record Order(int id, int amount, Instant at) {}

  static IntStream seeds() {
    return IntStream.range(FIRST_SEED, FIRST_SEED + SEEDS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void whatIsReadyIsRight(int seed) {
    project = new PipelineProject(root);
    timed = new TimedProject(project);
    random = new Random(seed * 7_919L);
    load = List.of("append", "merge\nkey: amount", "replace\nallow_loss: true").get(seed % 3);
    write();
    deliver(true, true);
    timed.run(ExitCode.PASSED);
    for (int step = 0; step < STEPS; step++) {
      act();
      write();
      boolean runs = random.nextInt(3) > 0;
      if (runs) {
        story.add("run");
        timed.run();
        comments++;
        write();
        assertThat(timed.run().release()).as("an idle run after %s", story).isNull();
      }
      compare(runs);
    }
  }

  private void act() {
    switch (random.nextInt(14)) {
      case 0 -> story.add("define " + (defined = pick(30, 60, 100)));
      case 1 -> story.add("suite " + (expected = pick(30, 60, 100)));
      case 2 -> story.add("least " + (least = pick(0, 20, 40)));
      case 3 -> story.add("budget " + (budget = pick(60, 150, 1_000)));
      case 4 -> story.add("fresh " + (freshHours = pick(12, 72)));
      case 5 -> story.add("window " + (windowHours = pick(10, 48)));
      case 6 -> story.add("reconciles " + (reconciles = !reconciles));
      case 7 -> story.add("orders know budget " + (ordersKnowBudget = !ordersKnowBudget));
      case 8, 9 -> {
        timed.pass(Duration.ofHours(pick(7, 31)));
        story.add("now " + timed.now());
      }
      case 10 -> story.add("replay " + timed.replay("orders").exitCode());
      case 11 -> {
        long release = 1L + random.nextInt((int) timed.status().releases().get(0).release());
        story.add("rollback " + release + ": " + project.rollback(release).exit());
        if (random.nextBoolean()) {
          story.add("replay " + timed.replay("orders", "ledger").exitCode());
        }
      }
      default -> deliver(random.nextInt(4) > 0, random.nextInt(4) > 0);
    }
  }

  private int pick(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private void deliver(boolean order, boolean entry) {
    night++;
    String row = ++ids + "," + pick(10, 25, 50) + "," + timed.now().minusSeconds(1_800);
    story.add((order ? "order " : "") + (entry ? "entry " : "") + row);
    if (order) {
      project.deliver(night, "orders", "id,amount,ts", row);
    }
    if (entry) {
      project.deliver(night, "ledger", "id,amount,ts", row);
    }
  }

  private void write() {
    String columns = "load: " + load + "\ncolumns: {id: int, amount: int, ts: timestamptz}\n";
    String overBudget = "  - sql: from totals where total > " + budget + "\n";
    project.write(
        "weir.yml",
        "define: {small: {holds: '{column} <= %d', description: v%d}}\n"
            .formatted(defined, comments));
    project.write(
        "suite.json",
        """
        {"meta": {"v": %d}, "expectations": [{"type": "expect_column_values_to_be_between",
          "kwargs": {"column": "amount", "max_value": %d}}]}
        """
            .formatted(comments, expected));
    project.contract(
        "ledger", "from: {files: 'inbox/*/ledger.csv'}\nsuite: suite.json\n" + columns);
    project.contract(
        "orders",
        "from: {files: 'inbox/*/orders.csv'}\n"
            + columns
            + "checks:\n  - small: amount\n"
            + "  - freshness: {column: ts, max_age: %dh}\n".formatted(freshHours)
            + (reconciles ? "  - same_count: ledger\n" : "")
            + (ordersKnowBudget ? overBudget : ""));
    project.contract(
        "recent",
        """
        from:
          sql: from orders where amount >= %d and ts > now() - interval %d hours -- v%d
        suite: suite.json
        checks:
        """
                .formatted(least, windowHours, comments)
            + overBudget);
    project.contract(
        "totals", "from: {sql: 'select coalesce(sum(amount), 0)::int as total from recent'}\n");
  }

  private void compare(boolean hasRun) {
    Map<String, List<Order>> rows =
        project
            .rows(
                "select t, id, amount, epoch(ts)::bigint from (select 'orders' t, * from orders"
                    + " union all select 'ledger', * from ledger union all select 'recent', * from"
                    + " recent union all select 'totals', 0, total, now() from totals) order by id")
            .stream()
            .map(row -> List.of(row.split("\\|", -1)))
            .collect(
                Collectors.groupingBy(
                    row -> row.get(0),
                    Collectors.mapping(
                        row ->
                            new Order(
                                Integer.parseInt(row.get(1)),
                                Integer.parseInt(row.get(2)),
                                Instant.ofEpochSecond(Long.parseLong(row.get(3)))),
                        Collectors.toList())));
    List<Order> orders = rows.get("orders");
    List<Order> ledger = rows.get("ledger");
    List<Order> recent = rows.getOrDefault("recent", List.of());
    int total = rows.get("totals").get(0).amount();
    List<Order> built =
        orders.stream()
            .filter(order -> order.amount() >= least && isWithin(order, windowHours))
            .toList();
    Map<String, Boolean> isRight =
        Map.of(
            "ledger",
            areUpTo(ledger, expected),
            "orders",
            areUpTo(orders, defined)
                && orders.stream().anyMatch(order -> isWithin(order, freshHours))
                && (!reconciles || orders.size() == ledger.size())
                && (!ordersKnowBudget || total <= budget),
            "recent",
            recent.equals(built) && areUpTo(recent, expected) && total <= budget,
            "totals",
            total == recent.stream().mapToInt(Order::amount).sum());
    for (TableStatus table : timed.status().tables()) {
      boolean right = isRight.get(table.table());
      if (table.condition() == TableStatus.Condition.PUBLISHED) {
        assertThat(right).as("%s is ready after %s", table.table(), story).isTrue();
      } else if (hasRun && table.condition() == TableStatus.Condition.STALE) {
        // A run leaves a product published, blocked or held, and a table stale only if it fails.
        assertThat(right || table.product())
            .as("%s is stale (%s) after %s", table.table(), table.reason(), story)
            .isFalse();
      }
    }
  }

  private boolean isWithin(Order order, int hours) {
    return order.at().plus(Duration.ofHours(hours)).isAfter(timed.now());
  }

  private static boolean areUpTo(List<Order> rows, int most) {
    return rows.stream().allMatch(order -> order.amount() <= most);
  }
}
