package dev.weir.pipeline.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.result.TableStatus;
import dev.weir.core.result.TableStatus.Condition;
import dev.weir.pipeline.fixture.InboxFixture;
import dev.weir.pipeline.fixture.PipelineProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Times are days of March 2026 in UTC. The 2nd is a Monday. */
class LateTableTest extends InboxFixture {
  private static final String WEEKDAYS = "due: {cron: '0 8 * * 1-5', zone: Europe/Berlin}";

  private static Instant march(String dayAndTime) {
    return Instant.parse("2026-03-" + dayAndTime + ":00Z");
  }

  private PipelineProject at(String time) {
    return new PipelineProject(project.root(), Map.of(), Clock.fixed(march(time), ZoneOffset.UTC));
  }

  private void sendAt(String time, String path, String rows) throws IOException {
    Files.setLastModifiedTime(send(path, rows), FileTime.from(march(time).minusSeconds(5)));
  }

  private void loadAt(String time, String path, String rows) throws IOException {
    sendAt(time, path, rows);
    at(time).run(0);
  }

  private TableStatus statusAt(String time) {
    return at(time).status("t").value().tables().get(0);
  }

  private void assertDue(String now, String due) {
    TableStatus status = statusAt(now);
    assertThat(status.due().at()).isEqualTo(march(due).toString());
    assertThat(status.isLate()).isEqualTo(march(now).isAfter(march(due)));
  }

  @Test
  void aLateTableAndItsProductsAreNotReadyUntilItsFileComes() throws IOException {
    contract("append", WEEKDAYS);
    project.contract("total", "from: {sql: select sum(v) as v from t}");
    project.contract("twice", "from: {sql: select 2 * v as v from total}");
    loadAt("02T06:50", "2026-03-02.csv", "1,1");
    at("03T07:00").readiness("twice").exits(0).says("2026-03-03T07:00:00Z");

    at("03T07:01").status().exits(0);
    at("03T07:01")
        .readiness("twice")
        .exits(1)
        .says(
            "late t: A delivery was due at 2026-03-03T07:00:00Z (08:00 in Europe/Berlin).",
            "The last was in/2026-03-02.csv, taken at 2026-03-02T06:50:00Z.",
            "twice: It is built from t, which is late.");
    at("03T07:01").run(0).says("t is late. A delivery was due");

    loadAt("03T09:00", "2026-03-03.csv", "2,1");
    at("03T09:00").readiness("twice").exits(0);
    assertDue("06T12:00", "04T07:00");
  }

  @Test
  void aTableWithoutDeliveriesIsLateFromTheFirstDeadlineAfterARunSawIt() {
    contract("append", "due: {every: 1d}");
    at("02T12:00").run(0);
    at("03T11:00").run(0);
    assertThat(statusAt("03T11:00").condition()).isEqualTo(Condition.WAITING);
    at("03T12:01").readiness().exits(1).says("late t", "None has come yet");
  }

  @Test
  @Tag("slow")
  void addingDueRebuildsNothingAndCountsEarlierDeliveries() throws IOException {
    contract("append");
    project.contract("total", "from: {sql: select sum(v) as v from t}");
    loadAt("02T06:50", "2026-03-02.csv", "1,1");
    contract("append", WEEKDAYS);
    assertDue("05T12:00", "03T07:00");
    contract("append", "due: {every: 7d}");
    at("05T12:00").readiness().exits(0);
    assertThat(at("05T12:00").run(0).value().hasNews()).isFalse();

    project.contract("total", "from: {sql: select 1 as v}\ndue: {every: 1d}");
    project.run(2).says("total.yml:2", "'due' has no effect on a product");
  }

  @Test
  @Tag("slow")
  void aFileCountsFromWhenItCameThoughNoRunHasTakenIt() throws IOException {
    contract("append", WEEKDAYS);
    loadAt("02T06:50", "2026-03-02.csv", "1,1");
    sendAt("03T06:50", "2026-03-03.csv", "2,1");
    assertThat(statusAt("03T08:00").condition()).isEqualTo(Condition.WAITING);
    assertThat(statusAt("04T08:00").condition()).isEqualTo(Condition.LATE);
    at("04T06:00").run(0);
    assertDue("04T07:01", "04T07:00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "merge", "replace"})
  @Tag("slow")
  void oldDataIsNotTodaysDelivery(String load) throws IOException {
    contract(load, WEEKDAYS, "key: id".repeat(load.equals("merge") ? 0 : 1));
    loadAt("02T06:50", "2026-03-02.csv", "1,1 2,1 3,1");
    loadAt("03T06:50", "2026-03-03.csv", "4,1 5,1 6,1");
    loadAt("04T06:10", "2026-03-03.csv", "4,1 5,1 6,1");
    loadAt("04T06:20", "done/2026-03-03.csv", "4,1 5,1 6,1");
    loadAt("04T06:30", "2026-03-03.csv", "4,1 5,1 6,2");
    loadAt("04T06:35", "2026-03-03_fixed.csv", "4,1 5,1 6,3");
    loadAt("04T06:40", "2026-03-01.csv", "7,1");
    at("04T06:50").replay("t").exits(0);
    assertDue("04T07:01", "04T07:00");
    at("04T07:02").rollback(1).exits(0);
    assertDue("04T07:03", "04T07:00");
  }

  @Test
  @Tag("slow")
  void aBlockedFileHasComeUntilItIsSkipped() throws IOException {
    contract("append", WEEKDAYS);
    loadAt("02T06:50", "2026-03-02.csv", "1,1");
    sendAt("03T06:50", "2026-03-03.csv", "2,x");
    at("03T06:55").run(1);
    assertDue("03T08:00", "04T07:00");
    at("04T08:00").status().exits(1).says("BLOCKED t", "It is late too.");

    loadAt("04T06:30", "2026-03-03.csv", "2,1");
    assertDue("04T07:01", "04T07:00");

    sendAt("04T09:00", "2026-03-04.csv", "3,x");
    at("04T09:00").run(1);
    assertDue("04T09:00", "05T07:00");
    at("04T10:00").skip("in/2026-03-04.csv").exits(0);
    assertDue("04T10:00", "04T07:00");
  }

  @Test
  @Tag("slow")
  void aHeaderSaysThatThereWasNothingToSend() throws IOException {
    contract("append", WEEKDAYS);
    loadAt("02T06:50", "2026-03-02.csv", "1,1");
    loadAt("03T06:50", "2026-03-03.csv", "");
    loadAt("04T06:50", "2026-03-04.csv", "");
    assertDue("04T08:00", "05T07:00");
  }

  @Test
  @Tag("slow")
  void aFileThatWaitsForItsManifestHasNotCome() throws IOException {
    contract("append", "  manifest: manifest.json", WEEKDAYS);
    loadAt("02T06:50", "2026-03-02/t.csv", "1,1");
    at("02T07:01").readiness().exits(1).says("late t", "manifest.json");
    project.write("in/2026-03-02/manifest.json", "{\"files\": [{\"name\": \"t.csv\"}]}");
    at("02T09:00").run(0);
    assertDue("02T09:00", "03T07:00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "merge", "replace"})
  @Tag("slow")
  void aFileThatGrowsAtOnePathIsANewDeliveryEachTime(String load) throws IOException {
    contract(load, WEEKDAYS);
    loadAt("02T06:50", "t.csv", "1,1");
    loadAt("03T06:50", "t.csv", "1,1 2,1");
    assertDue("03T08:00", "04T07:00");
  }

  @Test
  @Tag("slow")
  void aDayMayHaveManyFilesIfItHasManyDeadlines() throws IOException {
    contract("append", "due: {cron: '@hourly'}");
    loadAt("02T06:50", "2026-03-02/east.csv", "1,1");
    loadAt("02T07:50", "2026-03-02/west.csv", "2,1");
    assertDue("02T08:01", "02T09:00");
  }

  @Test
  @Tag("slow")
  void aMistypedDateOrARestartedCounterDoesNotMakeLaterFilesOld() throws IOException {
    contract("append", WEEKDAYS);
    loadAt("02T06:50", "2026-08-02.csv", "1,1");
    loadAt("03T06:50", "2026-03-03.csv", "2,1");
    assertDue("03T08:00", "04T07:00");
    loadAt("04T06:50", "batch_999.csv", "3,1");
    loadAt("05T06:50", "batch_001.csv", "4,1");
    assertDue("05T08:00", "06T07:00");
  }

  @Test
  @Tag("slow")
  void aReadmissionIsNoDelivery() throws IOException {
    contract("append", WEEKDAYS, "max_invalid: 1");
    loadAt("02T06:50", "2026-03-02.csv", "1,1 2,oops");
    at("03T06:50").readmit("t", project.quarantineCsv("t").replace("oops", "2")).exits(0);
    assertTable("1,1 2,2");
    assertDue("03T07:01", "03T07:00");
  }

  /** Each weekday's file is in time, late or missing, and old data comes again at any hour. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  @Tag("slow")
  void followsACarelessSender(long seed) throws IOException {
    Random random = new Random(seed);
    contract(
        List.of("merge", "replace", "append").get((int) seed % 3),
        WEEKDAYS,
        seed % 3 == 0 ? "" : "key: id");
    List<String> days = List.of("02", "03", "04", "05", "06", "09", "10", "11");
    int sent = 0;
    for (int i = 0; i + 1 < days.size(); i++) {
      String day = days.get(i);
      String old = days.get(sent);
      if (i > 0) {
        String time = day + List.of("T02:00", "T06:00").get(random.nextInt(2));
        switch (random.nextInt(4)) {
          case 0 -> loadAt(time, "2026-03-" + old + ".csv", rows(old, i));
          case 1 -> loadAt(time, "2026-02-" + day + ".csv", "9" + day + ",0");
          case 2 -> at(time).replay("t").exits(0);
          default ->
              loadAt(
                  time,
                  "2026-03-" + old + " (" + i + ").csv",
                  project.read("in/2026-03-" + old + ".csv").substring("id,v".length()).strip());
        }
      }
      int fate = i == 0 ? 0 : random.nextInt(4);
      if (fate < 3) {
        loadAt(
            day + List.of("T06:50", "T09:00", "T21:00").get(fate),
            "2026-03-" + day + ".csv",
            rows(day, 0));
        sent = i;
      }
      assertDue(day + "T23:00", days.get(sent + 1) + "T07:00");
    }
  }

  private static String rows(String day, int version) {
    return "1%s,0 2%s,0 3%s,%s".formatted(day, day, day, version);
  }

  @Test
  @Tag("slow")
  void anUnchangedSnapshotCountsUnderANewDate() throws IOException {
    contract("replace", WEEKDAYS);
    loadAt("02T06:50", "2026-03-02.csv", "1,1");
    loadAt("03T06:50", "2026-03-03.csv", "1,1");
    assertDue("03T08:00", "04T07:00");
  }

  @Test
  @Tag("slow")
  void aFolderCountsOnceItIsWhole() throws IOException {
    project.contract(
        "t", "from: {files: 'in/*/*.csv', delivery: folder, manifest: _SUCCESS}\n" + WEEKDAYS);
    project.write("in/2026-03-02/_SUCCESS", "");
    loadAt("02T06:50", "2026-03-02/a.csv", "1,1");
    loadAt("03T06:50", "2026-03-03/a.csv", "2,1");
    assertDue("03T07:01", "03T07:00");
    project.write("in/2026-03-03/_SUCCESS", "");
    at("03T08:00").run(0);
    assertDue("03T08:00", "04T07:00");
  }
}
