package dev.weir.pipeline.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.journal.TableStatistics;
import dev.weir.pipeline.fixture.PipelineProject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Plays deliveries, replay, skip, rollback and clean in random order against a model, in which a
 * release is no more than the list of its deliveries.
 */
class LakeModelTest {
  private static final String ORDERS =
      """
      from: {files: 'inbox/*/orders.csv'}
      watermark: at
      columns:
        id: int
        at: int
        customer: {type: int, checks: [{references: customers.id, on_fail: wait}]}
        night: {type: int, checks: [{between: {min: 0}}]}
      """;

  private record Row(int id, int at, int customer, int night) {
    @Override
    public String toString() {
      return id + "|" + at + "|" + customer + "|" + night;
    }
  }

  /** One delivered file. If it has no rows of orders, it delivers one customer. */
  private record Drop(int night, int customer, List<Row> rows, boolean isBad) {
    String path() {
      return "inbox/" + night + (rows.isEmpty() ? "/customers.csv" : "/orders.csv");
    }
  }

  private PipelineProject project;
  private Random random;
  private boolean merges;
  private int night;
  private int customers;
  private int oldest = 1;
  private List<Drop> loaded = new ArrayList<>();
  private final List<Drop> inbox = new ArrayList<>();
  private final TreeMap<Integer, Drop> open = new TreeMap<>();
  private final Set<Drop> undone = new HashSet<>();
  private final List<Published> releases = new ArrayList<>();
  private int total;
  private boolean isStale;

  /** The product's {@code total} lags while its input has a block. */
  private record Published(List<Drop> drops, int total, boolean isStale) {}

  @ParameterizedTest
  @CsvSource({"3, true", "4, false", "5, true"})
  @Tag("slow")
  void moreHistories(long seed, boolean merging, @TempDir Path folder) {
    everyKeptReleaseHoldsExactlyItsDeliveries(seed, merging, folder);
  }

  @ParameterizedTest
  @CsvSource({"1, true", "2, false"})
  void everyKeptReleaseHoldsExactlyItsDeliveries(long seed, boolean merging, @TempDir Path folder) {
    start(new PipelineProject(folder), seed * 7_919, merging);
    for (int step = 0; step < 30; step++) {
      switch (random.nextInt(12)) {
        case 0, 1 -> deliverCustomer();
        case 2, 3, 4 -> deliverOrders(random.nextInt(8) == 0);
        case 5, 6, 7 -> run();
        case 8 -> replay();
        case 9 -> skip();
        case 10 -> rollBack();
        default -> clean();
      }
    }
    run();
    for (int release = oldest; release <= releases.size(); release++) {
      verify(release);
    }
    assertThat(project.writeDocs(TableStatistics.Effort.QUICK).exits(0).err()).isEmpty();
  }

  private void start(PipelineProject empty, long seed, boolean merging) {
    project = empty;
    random = new Random(seed);
    merges = merging;

    project.contract("customers", "from: {files: 'inbox/*/customers.csv'}\nkey: id\n");
    project.contract(
        "orders", ORDERS + (merges ? "load: merge\nkey: id\npartition_by: customer\n" : ""));
    project.contract("total", "from: {sql: 'select count(*) as n from orders'}\n");
    deliverCustomer();
    deliverOrders(false);
    run();
  }

  private void deliverCustomer() {
    inbox.add(new Drop(++night, ++customers, List.of(), false));
    project.deliver(night, "customers", "id", String.valueOf(customers));
  }

  private void deliverOrders(boolean isBad) {
    night++;
    Map<List<Integer>, Row> rows = new LinkedHashMap<>();
    for (int i = 0; i < 4; i++) {
      Row row =
          new Row(
              random.nextInt(5),
              random.nextInt(4),
              1 + random.nextInt(customers + 2),
              isBad ? -night : night);
      rows.put(List.of(row.id, row.at), row);
    }
    inbox.add(new Drop(night, 0, List.copyOf(rows.values()), isBad));
    project.deliver(
        night,
        "orders",
        "id,at,customer,night",
        rows.values().stream()
            .map(row -> row.toString().replace('|', ','))
            .collect(Collectors.joining("\n")));
  }

  private void run() {
    inbox.forEach(drop -> open.put(drop.night, drop));
    inbox.clear();
    int before = loaded.size();
    List<Drop> earlier = List.copyOf(loaded);
    while (!open.isEmpty()
        && !open.firstEntry().getValue().isBad
        && !undone.contains(open.firstEntry().getValue())) {
      loaded.add(open.pollFirstEntry().getValue());
    }
    project.run(open.isEmpty() ? 0 : 1);
    isStale |=
        loaded.stream().skip(before).anyMatch(drop -> !drop.rows.isEmpty()) || admits(earlier);
    boolean isHeld =
        open.values().stream()
            .anyMatch(
                drop ->
                    !drop.rows.isEmpty()
                        && (undone.contains(drop) || drop.night == open.firstKey()));
    boolean builds = isStale && !isHeld;
    if (builds) {
      build();
    }
    if (loaded.size() > before || builds) {
      publish();
    }
  }

  private boolean admits(List<Drop> earlier) {
    return !rows(earlier).equals(rows(loaded));
  }

  private void build() {
    total = rows(loaded).size();
    isStale = false;
  }

  private void replay() {
    boolean fails = open.values().stream().anyMatch(Drop::isBad);
    project.replay("orders", "customers").exits(fails ? 1 : 0);
    if (!fails) {
      loaded.addAll(open.values());
      open.clear();
      undone.clear();
      build();
      publish();
    }
  }

  private void skip() {
    if (!open.isEmpty()) {
      Drop first = open.pollFirstEntry().getValue();
      undone.remove(first);
      project.skip(first.path()).exits(0);
    }
  }

  private void rollBack() {
    int target = 1 + random.nextInt(releases.size());
    project.rollback(target).exits(target < oldest ? 2 : 0);
    if (target >= oldest) {
      loaded.forEach(drop -> open.put(drop.night, drop));
      undone.addAll(loaded);
      loaded = new ArrayList<>(releases.get(target - 1).drops);
      total = releases.get(target - 1).total;
      isStale = releases.get(target - 1).isStale;
      open.values().removeAll(loaded);
      loaded.forEach(undone::remove);
      publish();
    }
  }

  private void clean() {
    int keep = 1 + random.nextInt(4);
    project.clean(keep).exits(0);
    oldest = Math.max(oldest, releases.size() - keep + 1);
  }

  private void publish() {
    releases.add(new Published(List.copyOf(loaded), total, isStale));
    assertThat(project.releases()).hasSameSizeAs(releases);
    verify(releases.size());
    assertThat(
            project.rows(
                "select sum(delivered) = sum(loaded + quarantined), sum(quarantined) = (select"
                    + " count(*) from quarantine.orders), count(*) from quality.deliveries where"
                    + " state = 'published'"))
        .containsExactly("true|true|" + loaded.size());
  }

  private Set<Row> rows(List<Drop> drops) {
    Set<Integer> parents = drops.stream().map(Drop::customer).collect(Collectors.toSet());
    Stream<Row> rows =
        drops.stream()
            .flatMap(drop -> drop.rows.stream())
            .filter(row -> parents.contains(row.customer));
    return merges
        ? Set.copyOf(
            rows.collect(
                    Collectors.toMap(
                        Row::id,
                        row -> row,
                        (earlier, later) -> earlier.at > later.at ? earlier : later))
                .values())
        : rows.collect(Collectors.toSet());
  }

  private void verify(int number) {
    Published release = releases.get(number - 1);
    assertThat(project.rows("select * from orders", number))
        .containsExactlyInAnyOrderElementsOf(
            rows(release.drops).stream().map(Row::toString).toList());
    assertThat(project.rows("select n, (select count(*) from customers) from total", number))
        .containsExactly(
            release.total
                + "|"
                + release.drops.stream().filter(drop -> drop.rows.isEmpty()).count());
  }
}
