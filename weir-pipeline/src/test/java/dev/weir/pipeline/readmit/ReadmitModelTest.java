package dev.weir.pipeline.readmit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.PipelineProject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plays deliveries, corrections and replays, and compares the table with a model of it. */
@Tag("slow")
class ReadmitModelTest {
  private static final int STEPS = 9;

  /**
   * A delivered record. A negative amount fails a rule, 0 deletes its key, and null is no number.
   */
  private static final class Sent {
    private final int day;
    private final int line;
    private final int id;
    private final int version;
    private Integer amount;

    Sent(int day, int line, int id, int version, Integer amount) {
      this.day = day;
      this.line = line;
      this.id = id;
      this.version = version;
      this.amount = amount;
    }

    boolean isLoaded() {
      return amount != null && amount >= 0;
    }

    String text() {
      return id + "," + version + "," + (amount == null ? "x" : amount);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void theTableIsWhatItsDeliveriesWouldHaveMadeItHadTheyBeenRight(int seed, @TempDir Path root) {
    Random random = new Random(seed);
    boolean merges = seed % 3 > 0;
    boolean hasWatermark = seed % 3 == 2;
    PipelineProject project = new PipelineProject(root);
    project.contract(
        "t",
        """
        from: {files: 'inbox/*/t.csv'}
        max_invalid: 99
        %s
        %s
        columns:
          id: int
          version: int
          amount: {type: int, checks: [{between: {min: 0}, on_fail: quarantine, max_failures: 99}]}
        """
            .formatted(
                merges ? "load: merge\nkey: [id]\ndelete_when: amount = 0" : "",
                hasWatermark ? "watermark: version" : ""));
    List<Integer> days = new ArrayList<>(IntStream.rangeClosed(11, 11 + STEPS).boxed().toList());
    Collections.shuffle(days, random);
    List<Sent> sent = new ArrayList<>();
    for (int step = 0; step < STEPS; step++) {
      if (step < 2 || step % 3 == 0) {
        deliver(project, days.get(step), sent, random);
      } else if (step % 4 == 0 || step == STEPS - 1) {
        project.replay("t").exits(0);
      } else {
        correct(project, sent, random);
      }
      assertThat(project.rows("select * from t"))
          .as("step %s", step)
          .containsExactlyInAnyOrderElementsOf(model(sent, merges, hasWatermark));
      long quarantined = sent.stream().filter(record -> !record.isLoaded()).count();
      assertThat(
              project.rows(
                  "select sum(delivered), sum(loaded), sum(quarantined), (select count(*) from"
                      + " quarantine.t) from quality.deliveries"))
          .containsExactly(
              sent.size()
                  + "|"
                  + (sent.size() - quarantined)
                  + "|"
                  + quarantined
                  + "|"
                  + quarantined);
    }
  }

  private static void deliver(PipelineProject project, int day, List<Sent> sent, Random random) {
    StringBuilder csv = new StringBuilder("id,version,amount\n");
    List<Integer> versions = new ArrayList<>(IntStream.rangeClosed(1, 8).boxed().toList());
    Collections.shuffle(versions, random);
    for (int line = 2; line < 10; line++) {
      Integer amount =
          Arrays.asList(null, -1, -2, 0, day * 100 + line, day * 100 + line).get(random.nextInt(6));
      sent.add(new Sent(day, line, random.nextInt(6), versions.get(line - 2), amount));
      csv.append(sent.get(sent.size() - 1).text()).append('\n');
    }
    project.write("inbox/2026-03-" + day + "/t.csv", csv.toString());
    project.run(0);
  }

  /** Corrects some records, not always for the better, and saves them as a spreadsheet might. */
  private static void correct(PipelineProject project, List<Sent> sent, Random random) {
    List<String> rows = new ArrayList<>();
    for (String row : project.quarantineCsv("t").lines().skip(1).toList()) {
      String[] cells = row.split(",", -1);
      Sent record =
          sent.get(
              (Integer.parseInt(
                          project
                              .rows(
                                  "select count(*) from quality.deliveries where state ="
                                      + " 'published' and delivery < "
                                      + cells[0])
                              .get(0))
                      * 8)
                  + Integer.parseInt(cells[1])
                  - 2);
      if (random.nextInt(4) > 0) {
        record.amount =
            List.of(-3, 0, record.day * 100 + record.line, record.day * 100 + record.line)
                .get(random.nextInt(4));
        rows.add(
            record.amount
                + ",00;"
                + Long.parseLong(cells[2])
                + ";"
                + cells[1]
                + ";"
                + cells[0]
                + ";"
                + cells[3]);
      }
    }
    Collections.shuffle(rows, random);
    project
        .readmit(
            "t",
            "\uFEFFamount;record;line;delivery;id\r\n" + String.join("\r\n", rows) + "\r\n;;;;\r\n")
        .exits(0);
  }

  private static List<String> model(List<Sent> sent, boolean merges, boolean hasWatermark) {
    Map<Object, Sent> rows = new HashMap<>();
    sent.stream()
        .filter(Sent::isLoaded)
        .sorted(
            Comparator.<Sent>comparingInt(record -> hasWatermark ? record.version : 0)
                .thenComparingInt(record -> record.day)
                .thenComparingInt(record -> record.line))
        .forEach(record -> rows.put(merges ? record.id : record, record));
    return rows.values().stream()
        .filter(record -> !merges || record.amount > 0)
        .map(record -> record.text().replace(',', '|'))
        .toList();
  }
}
