package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Pause;
import dev.weir.pipeline.fixture.Poll;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The figures in docs/performance.md. Only {@code .ci/streams benchmark} runs it. */
@org.junit.jupiter.api.Timeout(7200)
class StreamBenchmark extends FollowerFixture {
  private static final int MESSAGES = Integer.getInteger("weir.messages", 3_000_000);
  private static final int BATCHES = Integer.getInteger("weir.batches", 2_000);
  private static final int PER_BATCH = 100;
  private static final int PARTS = 5;
  private static final String COLUMNS =
      """
      columns:
        id: {type: bigint, checks: [not_null]}
        user_id: {type: int, checks: [not_null]}
        page: text
        amount: {type: 'decimal(12,2)', checks: [{between: {min: 0}, on_fail: quarantine}]}
        seen_at: timestamp
      """;

  private final Random random = new Random(1);
  private Process weir;
  private long sent;

  @AfterEach
  void endWeir() {
    weir.destroyForcibly().onExit().join();
  }

  private void produce(int count) {
    for (long end = sent + count; sent < end; sent++) {
      topic.queue(
          (int) (sent % 2),
          null,
          "{'id':"
              + sent
              + ",'user_id':"
              + random.nextInt(1_000_000)
              + ",'page':'/products/"
              + random.nextInt(5_000)
              + "','amount':"
              + random.nextInt(1_000)
              + "."
              + (10 + random.nextInt(90))
              + ",'seen_at':'2026-03-04T10:"
              + (10 + random.nextInt(50))
              + ":"
              + (10 + random.nextInt(50))
              + "'}");
    }
    topic.producer().flush();
  }

  private void awaitRelease(int release) {
    Poll.until(() -> new CommandLineProject(temp).read("log").contains("release " + release + " "));
  }

  private double cpuSeconds() {
    return weir.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  private static double since(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }

  @Test
  void catchingUp() throws IOException {
    produce(MESSAGES);
    project.contract("clicks", topic.from() + COLUMNS);
    long start = System.nanoTime();
    weir = JavaProcess.weir(project, temp.resolve("log"), "run");
    double cpu = 0;
    while (weir.isAlive()) {
      cpu = weir.info().totalCpuDuration().map(time -> time.toMillis() / 1e3).orElse(cpu);
      Pause.of(Duration.ofMillis(20));
    }
    double seconds = since(start);
    assertThat(project.rows("select count(*) from clicks")).containsExactly("" + MESSAGES);
    System.out.printf(
        Locale.ROOT,
        "Catching up: %,d messages in %.1f s (%.1f CPU s), %,.0f a second%n",
        MESSAGES,
        seconds,
        cpu,
        MESSAGES / seconds);
  }

  @Test
  void latency() throws IOException {
    project.contract("clicks", topic.from() + COLUMNS);
    produce(1);
    weir = JavaProcess.weir(project, temp.resolve("log"), "run", "--follow", "--listen", "0");
    awaitRelease(1);
    List<Double> seconds = new ArrayList<>();
    for (int release = 2; release <= 16; release++) {
      Pause.of(Duration.ofMillis(random.nextInt(1_000)));
      long start = System.nanoTime();
      produce(1);
      awaitRelease(release);
      seconds.add(since(start));
    }
    Collections.sort(seconds);
    assertThat(project.rows("select count(*) from clicks")).containsExactly("" + sent);
    System.out.printf(
        Locale.ROOT,
        "From message to row: median %.2f s, worst %.2f s%n",
        seconds.get(seconds.size() / 2),
        seconds.get(seconds.size() - 1));
  }

  /** With copies of the first batch's rows in the catalog, as if it had made that many more. */
  @Test
  void oldLake() throws IOException {
    project.write("weir.yml", "retention: {keep: 10}");
    project.contract("clicks", topic.from("max_messages: " + PER_BATCH) + COLUMNS);
    produce(PER_BATCH);
    project.run(0);
    int batches = Math.min(100, BATCHES);
    int release = 1;
    for (int age : List.of(0, 500_000)) {
      if (age > 0) {
        Map.of(
                "deliveries",
                "delivery = -rowid, arrival = -rowid, path = rowid",
                "loads",
                "delivery = -rowid",
                "releases",
                "release = -rowid, expired_at = published_at",
                "tables",
                "as_of = -rowid",
                "outcomes",
                "run = -rowid, delivery = -rowid, outcome = ''")
            .forEach((table, change) -> copy("weir_" + table, change, age));
      }
      produce(batches * PER_BATCH);
      weir =
          JavaProcess.weir(
              project, temp.resolve("log"), "run", "--follow", "--listen", "0", "--no-docs");
      awaitRelease(release + batches / 4);
      double cpu = cpuSeconds();
      awaitRelease(release + batches);
      System.out.printf(
          Locale.ROOT,
          "After %,d batches: %.0f CPU ms each%n",
          age,
          (cpuSeconds() - cpu) * 1e3 / (batches - batches / 4));
      release += batches;
      endWeir();
    }
  }

  private void copy(String table, String change, int times) {
    project.alterCatalog(
        "CREATE TABLE copies AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n"
            + " LIMIT "
            + times
            + ") SELECT one.* FROM (SELECT * FROM "
            + table
            + " LIMIT 1) one, n");
    project.alterCatalog("UPDATE copies SET " + change);
    project.alterCatalog("INSERT INTO " + table + " SELECT * FROM copies");
    project.alterCatalog("DROP TABLE copies");
  }

  /** Batches follow without a pause here, so it keeps as many releases as five minutes make. */
  @Test
  void longRun() throws IOException {
    project.write("weir.yml", "retention: {keep: " + Math.min(300, BATCHES / PARTS) + "}");
    project.contract("clicks", topic.from("max_messages: " + PER_BATCH) + COLUMNS);
    produce((BATCHES + 10) * PER_BATCH);
    weir = JavaProcess.weir(project, temp.resolve("log"), "run", "--follow", "--listen", "0");
    int batches = BATCHES / PARTS;
    for (int part = 0; part < PARTS; part++) {
      long start = System.nanoTime();
      double cpu = cpuSeconds();
      IntStream.rangeClosed(part * batches + 1, (part + 1) * batches).forEach(this::awaitRelease);
      String memory =
          Files.readAllLines(Path.of("/proc/" + weir.pid() + "/status")).stream()
              .filter(line -> line.startsWith("VmRSS"))
              .findFirst()
              .orElseThrow();
      System.out.printf(
          Locale.ROOT,
          "Up to batch %d: %.0f ms and %.0f CPU ms each, %d MB resident, catalog %d kB%n",
          (part + 1) * batches,
          since(start) * 1e3 / batches,
          (cpuSeconds() - cpu) * 1e3 / batches,
          Long.parseLong(memory.replaceAll("\\D", "")) >> 10,
          Files.size(project.root().resolve("lake/catalog.db")) >> 10);
    }
  }
}
