package dev.weir.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.InboxFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests snapshots that are delivered as several files. */
class ExportPartsTest extends InboxFixture {
  @BeforeEach
  void declare() {
    contract("replace", "checks: [{row_count: {min: 3}}]");
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-01/data_0_0_0.csv, 2026-03-01/data_0_1_0.csv",
    "2026-03-01/orders_1.csv, 2026-03-01/orders_2.csv",
    "2026-03-01/east/stock.csv, 2026-03-01/west/stock.csv",
    "17/a.csv, 17/b.csv",
    "data_0_0_0.csv, data_0_1_0.csv",
    "country=DE/part-00000.csv, country=FR/part-00000.csv",
    "2026-03-01/shard0/a.csv, 2026-03-01/shard1/a.csv",
    "day=2026-03-01/part-0-3f2a1b20-2603-4a11-8b22-1c2603140600.csv,"
        + " day=2026-03-02/part-0-3f2a1b20-2603-4a11-8b22-1c2603140600.csv",
    "stock-00000-of-00002.csv, stock-00001-of-00002.csv"
  })
  void theFilesOfOneExportAreJudgedAndPublishedTogether(String first, String second) {
    send(first, "1,1 2,1");
    load(second, "3,1");
    assertThat(project.states("t")).containsExactly("joined", "published");
    assertLastingTable("1,1 2,1 3,1");
  }

  @Test
  void aPartThatComesLaterOrIsCorrectedJoinsTheOthers() throws IOException {
    Path removed = send("2026-03-01/b.csv", "1,1 2,1 3,1");
    project.run(0);
    Files.delete(removed);
    load("2026-03-01/a.csv", "4,1");
    assertLastingTable("1,1 2,1 3,1 4,1");
    load("2026-03-01/a_v2.csv", "4,2");
    assertLastingTable("1,1 2,1 3,1 4,2");
    load("2026-03-02/a.csv", "5,1 6,1 7,1");
    assertLastingTable("5,1 6,1 7,1");
  }

  @Test
  void anExportThatIsWrittenAgainLosesItsOldParts() throws IOException {
    send("part-0.csv", "1,1 2,1");
    send("part-1.csv", "3,1");
    Path third = send("part-2.csv", "4,1");
    project.run(0);
    Files.delete(third);
    load("part-1.csv", "3,2");
    assertLastingTable("1,1 2,1 3,2");
    send("part-0-9c1e4d7a.csv", "1,1 2,1");
    load("part-1-9c1e4d7a.csv", "5,3");
    assertLastingTable("1,1 2,1 5,3");
  }

  @Test
  void aManifestListsTheSnapshotWithItsUnchangedFiles() {
    contract("replace", "  manifest: m.json");
    String manifest =
        "{\"files\": [{\"name\": \"1.csv\"}, {\"name\": \"2.csv\"}], \"watermark\": %d}";
    send("2.csv", "1,2");
    for (int night = 1; night <= 2; night++) {
      send("1.csv", "1," + night * 10);
      project.write("in/m.json", manifest.formatted(night));
      project.run(0);
      assertLastingTable("1,2 1," + night * 10);
    }
  }

  @Test
  void aPartThatWasMovedStaysInItsSnapshot() throws IOException {
    send("2026-03-01/part-0.csv", "1,1 2,1");
    send("2026-03-01/part-1.csv", "3,1");
    load("2026-03-01/part-2.csv", "4,1");
    move("2026-03-01/part-0.csv", "done/2026-03-01/part-0.csv");
    project.run(0);
    load("2026-03-01/part-2.csv", "4,2");
    assertLastingTable("1,1 2,1 3,1 4,2");
  }

  @Test
  void theFilesOfTwoStoresAreNoVersionsOfEachOther() {
    send("2026-03-01/store_01.csv", "1,1 2,1");
    load("2026-03-01/store_02.csv", "1,2 2,2");
    assertTable("1,1 1,2 2,1 2,2");
    load("2026-03-01/store_03.csv", "1,2 2,2");
    assertTable("1,1 1,2 1,2 2,1 2,2 2,2");
  }

  @Test
  void aBadPartHoldsTheOthersAndIsSkippedWithThem() {
    load("1/a.csv", "1,1 2,1 3,1");
    send("2/part-0.csv", "1,2 2,2 3,2");
    send("2/part-1.csv", "4,x");
    project.run(1).says("in/2/part-1.csv");
    project.skip("3").exits(0);
    project.run(0);
    assertThat(project.states("t")).containsExactly("published", "skipped", "skipped");
    load("2/part-1.csv", "4,2");
    assertLastingTable("1,2 2,2 3,2 4,2");
  }

  @Test
  void anExportWaitsForAsManyPartsAsItsNamesSay() {
    send("a_1_of_2.csv", "1,1 2,1 3,1");
    project.run(0).says("1 further part");
    assertThat(project.states("t")).containsExactly("waiting");
    load("a_2_of_2.csv", "4,1");
    assertTable("1,1 2,1 3,1 4,1");
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-01_06.csv, 2026-03-01_18.csv",
    "2026-03-01/stock.csv, 2026-03-01/stock_final.csv",
    "2026-03-01/run1/a.csv, 2026-03-01/run2/a.csv"
  })
  void twoVersionsOfOneDayAreNotJoined(String first, String second) {
    send(first, "1,1 2,1 3,1");
    load(second, "1,2 2,2 4,2");
    assertLastingTable("1,2 2,2 4,2");
  }

  @ParameterizedTest
  @CsvSource({
    "east.csv, west.csv",
    "eu_20260301_020001.csv, us_20260301_020007.csv",
    "000.csv, 001.csv",
    "day=2026-03-01/a.csv, day=2026-03-02/a.csv",
    "orders_1.csv, orders_2.csv",
    "2026-03-01_01.csv, 2026-03-01_02.csv"
  })
  void filesThatMayBePartsOrVersionsBlock(String first, String second) {
    send(first, "1,1 2,1 3,1");
    send(second, "4,1 5,1 6,1");
    project.run(1).says("may be parts of one table");
    assertThat(project.releases()).isEmpty();
    contract("replace", "  order: path");
    project.run(0);
    assertTable("4,1 5,1 6,1");
  }
}
