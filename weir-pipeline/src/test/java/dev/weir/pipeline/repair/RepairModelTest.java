package dev.weir.pipeline.repair;

import dev.weir.core.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/** Plays a random history, damages random files, and expects every release back as it was. */
class RepairModelTest {
  private static final List<String> LOADS =
      List.of(
          "load: append",
          "load: merge\nkey: [id]\ndelete_when: amount = 0",
          "load: replace\nallow_loss: true",
          "load: merge\nkey: [id]\npartition_by: [shop]");

  @Tag("slow")
  @Property(tries = 4, seed = "18", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void everyReleaseIsAsBefore(@ForAll long seed) {
    try (Scratch scratch = Scratch.temporary()) {
      new History(new RepairedLake(scratch.newFile("project"), Map.of()), new Random(seed)).play();
    }
  }

  private static final class History {
    private final RepairedLake project;
    private final Random random;
    private final String load;
    private int night;
    private int shops;
    private int version;

    History(RepairedLake project, Random random) {
      this.project = project;
      this.random = random;
      this.load = LOADS.get(random.nextInt(LOADS.size()));
    }

    void play() {
      project.contract(
          "shops", "{from: {files: 'inbox/*/shops.csv', settle: 0}, columns: {id: int}}");
      editContracts();
      addShop();
      deliver();
      project.run(0);
      for (int step = 0; step < 7; step++) {
        step();
      }
      List.of("shops", "orders", "totals").forEach(table -> project.contract(table, "from: ["));
      project.assertRepairs(this::damage);
    }

    private void step() {
      switch (random.nextInt(10)) {
        case 0 -> addShop();
        case 1 -> editContracts();
        case 2 -> project.replay("orders");
        case 3 -> project.readmit("orders", project.quarantineCsv("orders").replace(",-", ","));
        case 4 -> {
          project.rollback(Math.max(1, project.latest() - 1));
          project.replay("shops", "orders");
        }
        case 5 -> project.clean(2);
        case 6 -> deliver();
        default -> {}
      }
      deliver();
      project.run();
    }

    private void editContracts() {
      version++;
      project.contract(
          "totals",
          "from: {sql: 'select shop, sum(cents) * "
              + version
              + " as cents, now() as built from orders group by shop'}");
      project.contract(
          "orders",
          """
          from: {files: 'inbox/*/orders.csv', settle: 0}
          %s
          columns:
            id: int
            shop: {type: int, checks: [{references: shops.id, on_fail: wait}]}
            amount: {type: int, checks: [{between: {min: 0}, on_fail: quarantine, mostly: 0.1}]}
            cents: {type: bigint, compute: amount * %s}
          checks:
            - {name: small, holds: amount < 50, on_fail: warn}
          """
              .formatted(load, version * 100));
    }

    private void addShop() {
      project.deliver(++night, "shops", "id", String.valueOf(shops++));
    }

    private void deliver() {
      int id = 3 * random.nextInt(4);
      project.deliver(
          ++night,
          "orders",
          "id,shop,amount",
          id + ",0," + (1 + night),
          (id + 1) + "," + random.nextInt(3) + "," + 40 * random.nextInt(3),
          (id + 2) + ",0," + (random.nextBoolean() ? -night : 99));
    }

    private void damage() {
      int share = 1 + random.nextInt(4);
      for (Path file :
          project.stored("[^/]+/[^/]+/(data|metadata)/.*|raw/.*[.]csv(?<!corrected.csv)")) {
        if (random.nextInt(share) == 0) {
          damage(file);
        }
      }
    }

    private void damage(Path file) {
      try {
        byte[] bytes = Files.readAllBytes(file);
        bytes[random.nextInt(bytes.length)] ^= 1;
        switch (random.nextInt(3)) {
          case 0 -> Files.delete(file);
          case 1 -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
          default -> Files.write(file, bytes);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
