package dev.weir.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.InboxFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that a file which arrives late takes the position that its data has. */
class LateFilesTest extends InboxFixture {
  @ParameterizedTest
  @CsvSource({
    "2026-03-01/a.csv, 2026-03-02/a.csv",
    "a_31-01-2026.csv, a_01-02-2026.csv",
    "a_2026-03-01T09.csv, a_2026-03-01T14.csv",
    "28Feb2026.csv, 01Mar2026.csv",
    "changes_9.csv, changes_10.csv"
  })
  void aLateFileLosesToLaterOnesAndBeatsEarlierOnes(String earlier, String later) {
    contract("merge");
    load(later, "1,20 2,20");
    load(earlier, "1,10 3,10");
    assertLastingTable("1,20 2,20 3,10");
  }

  @Test
  void lateFilesFindTheirPlacesAmongEachOther() {
    contract("merge");
    load("1.csv", "1,1 2,1 3,1 4,1 5,1");
    load("5.csv", "5,5");
    load("3.csv", "3,3 4,3 5,3");
    load("2.csv", "2,2 3,2 4,2 5,2");
    load("4.csv", "4,4 5,4");
    assertLastingTable("1,1 2,2 3,3 4,4 5,5");
  }

  @Test
  void aWaitingRowOfALateFileKeepsItsPlace() {
    project.contract("p", "from: {files: 'p/*.csv'}\ncolumns: {v: int}");
    contract("merge", "checks: [{references: {columns: [v], to: [p.v]}, on_fail: wait}]");
    project.write("p/1.csv", "v\n20\n");
    load("2.csv", "1,20");
    load("1.csv", "1,10 2,10");
    project.write("p/2.csv", "v\n10\n");
    project.run(0);
    assertTable("1,20 2,10");
  }

  @Test
  void aLateSnapshotIsKeptAndNotLoaded() {
    contract("replace", "allow_loss: true");
    load("2026-03-02.csv", "1,20");
    send("2026-03-01.csv", "1,10");
    project.run(0).says("in/2026-03-01.csv was not loaded", "older snapshot than delivery 1");
    assertThat(project.states("t")).containsExactly("published", "superseded");
    assertLastingTable("1,20");
  }

  @Test
  void aManifestsWatermarkComesBeforeThePath() {
    contract("replace", "  manifest: m.json");
    for (String drop : List.of("1 2026-03-05", "2 2026-03-04")) {
      project.write(
          "in/" + drop.charAt(0) + "/m.json",
          "{\"files\": [{\"name\": \"a.csv\"}], \"watermark\": \"" + drop.substring(2) + "\"}");
      load(drop.charAt(0) + "/a.csv", "1," + drop.charAt(0));
    }
    assertLastingTable("1,1");
  }

  @ParameterizedTest
  @CsvSource({"day_first, 1", "month_first, 2"})
  void datesThatReadBothWaysBlockUntilDeclared(String order, int value) {
    contract("replace");
    load("01-02-2026.csv", "1,1");
    send("02-01-2026.csv", "1,2");
    project.run(1).says("order: day_first");
    contract("replace", "  order: " + order);
    project.run(0);
    assertTable("1," + value);
  }

  @ParameterizedTest
  @CsvSource({"path, 1", "arrival, 2"})
  void aNumberFarBelowTheLastMayBeRandom(String order, int value) {
    contract("merge");
    load("job_83712.csv", "1,1");
    send("job_20955.csv", "1,2");
    project.run(1).says("order: arrival");
    contract("merge", "  order: " + order);
    project.run(0);
    assertTable("1," + value);
  }

  @Test
  void filesThatStateNoPositionApplyAsTheyWereWritten() throws IOException {
    contract("merge");
    Files.setLastModifiedTime(send("b.csv", "1,1"), FileTime.from(Instant.now().minusSeconds(900)));
    load("a.csv", "1,2");
    assertLastingTable("1,2");
  }

  @Test
  void namesThatComeRoundAgainAreNewDeliveries() {
    contract("merge");
    load("1.csv", "1,1 2,1");
    load("2.csv", "3,2 4,2");
    load("1.csv", "4,3 5,3");
    assertLastingTable("1,1 2,1 3,2 4,3 5,3");
  }

  @Test
  void aRingOfNamesWithTheSameKeysBlocksUntilDeclared() {
    contract("merge");
    load("rates_1.csv", "1,1");
    load("rates_2.csv", "1,2");
    send("rates_1.csv", "1,3");
    project.run(1).says("order: arrival");
    contract("merge", "  order: arrival");
    project.run(0);
    assertLastingTable("1,3");
  }

  @Test
  void aManifestThatIsDatedFarAheadCanBeCorrected() {
    contract("merge", "  manifest: m.json");
    String manifest = "{\"files\": [{\"name\": \"a.csv\"}], \"watermark\": \"%s-03-02\"}";
    send("a.csv", "1,1");
    project.write("in/m.json", manifest.formatted(2206));
    project.run(1).says("its manifest dates it 2206-03-02");
    project.write("in/m.json", manifest.formatted(2026));
    project.run(0);
    assertTable("1,1");
  }

  @Test
  void aDateFarAheadBlocksUntilTheFileIsRenamed() throws IOException {
    contract("replace");
    load("2026-03-01.csv", "1,1");
    send("2206-03-02.csv", "1,2");
    project.run(1).says("dates it 2206-03-02");
    move("2206-03-02.csv", "2026-03-02.csv");
    project.run(0);
    load("2026-03-03.csv", "1,3");
    assertLastingTable("1,3");
  }

  @Test
  void aDateThatHasNotComeDoesNotSilenceTheFeed() {
    contract("replace");
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    load(today.plusDays(90) + ".csv", "1,1");
    send(today + ".csv", "1,2");
    project.run(1).says("whose date has not come yet");
  }

  @Test
  void onlyTheLatestFileMustBeFresh() {
    project.contract(
        "t",
        "from: {files: 'in/*'}\n"
            + "columns: {id: int, v: int, at: {type: date, checks: [{freshness: {max_age: 3d}}]}}");
    sendTimed("3.csv", "3,3," + LocalDate.now(ZoneOffset.UTC));
    sendTimed("2.csv", "2,2,2020-01-02");
    project.run(0);
    sendTimed("1.csv", "1,1,2020-01-01");
    project.run(0);
    assertLastingTable("1,1 2,2 3,3");
    project.readiness().exits(0);
    sendTimed("4.csv", "4,4,2020-01-04");
    project.run(1).says("freshness");
  }

  @Test
  void aDayWithoutRecordsNeedNotBeFresh() {
    project.contract(
        "t",
        "from: {files: 'in/*'}\n"
            + "columns: {id: int, v: int, at: {type: date, checks: [{freshness: {max_age: 3d}}]}}");
    project.write("in/1.csv", "id,v,at\n");
    project.run(0);
    project.readiness().exits(1);
    sendTimed("2.csv", "2,2," + LocalDate.now(ZoneOffset.UTC));
    project.write("in/3.csv", "id,at,v\n");
    project.run(0);
    project.readiness().exits(0);
  }

  private void timed(String load) {
    project.contract(
        "t",
        "from: {files: 'in/*'}\nload: %s\nkey: id\nwatermark: at\ncolumns: {id: int, v: int, at: date}"
            .formatted(load));
  }

  private void sendTimed(String path, String rows) {
    project.write("in/" + path, "id,v,at\n" + rows.replace(' ', '\n') + "\n");
  }

  @Test
  void aWatermarkFarAheadIsInvalid() {
    timed("merge");
    sendTimed("1.csv", "1,1,2206-03-01");
    project.run(1).says("more than 300 days after");
    sendTimed("1.csv", "1,1,2026-03-01");
    sendTimed("2.csv", "1,2,2026-03-02");
    project.run(0);
    assertTable("1,2");
  }

  @Test
  void correctingAWatermarkBringsBackTheVersionThatItBeat() {
    timed("merge");
    sendTimed("1.csv", "1,1,2026-09-01");
    sendTimed("2.csv", "1,2,2026-03-02");
    project.run(0);
    sendTimed("1.csv", "1,1,2026-03-01");
    project.run(0);
    assertLastingTable("1,2");
    project.status().says("2026-03-02");
  }

  @Test
  void theWatermarkColumnOrdersSnapshotsWhosePathsDoNot() {
    timed("replace");
    sendTimed("a.csv", "1,3,2026-03-05 2,3,2026-03-05");
    sendTimed("b.csv", "1,1,2026-01-01");
    project.run(0).says("in/b.csv was not loaded");
    sendTimed("a.csv", "1,2,2026-02-01");
    project.run(1).says("older than the published snapshot");
    assertTable("1,3 2,3");
  }

  @ParameterizedTest
  @CsvSource({"'', day_first, '1,1'", "'', month_first, '2,2'", "_part1, day_first, '1,1'"})
  void datesWithDayAndMonthSwappedAreTwoSnapshots(String part, String order, String rows) {
    contract("replace", "allow_loss: true");
    send("01-02-2026" + part + ".csv", "1,1");
    send("02-01-2026" + part + ".csv", "2,2");
    project.run(1).says("order: day_first");
    contract("replace", "  order: " + order + "\nallow_loss: true");
    project.run(0);
    assertTable(rows);
  }
}
