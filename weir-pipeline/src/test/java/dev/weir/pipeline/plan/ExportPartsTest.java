package dev.weir.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.InboxFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests snapshots that are delivered as several files. */
@Tag("slow")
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

  static Stream<Arguments> exporters() {
    return Stream.of(
            "data_0_0_#.csv",
            "data_01b2c3d4-0000-1a2b-0000-0001234567@_0_#_0.csv",
            "000#_part_00",
            "orders000#_part_00.csv",
            "orders-00000000000#.csv",
            "orders00000000000#.csv",
            "part-0000#-3f2a1b20-2603-4a11-8b22-1c26031406@-c000.csv",
            "part-00000-3f2a1b20-2603-4a11-8b22-1c26031406@-c00#.csv",
            "part-00000-3f2a1b20-2603-4a11-8b22-1c26031406@.c00#.csv",
            "part-0000#-tid-81234567890123456@-3f2a1b20-2603-4a11-8b22-1c26031406@-1#-1-c000.csv",
            "202603@_120501_00042_abcde_3f2a1b2#-2603-4a11-8b22-1c260314060#",
            "202603@_120501_00042_ab3de_bucket-0000#",
            "00000#_0",
            "part.#.csv",
            "output-0000#-of-00003.csv",
            "run-17723664000@-part-r-0000#",
            "orders_0_#_0.csv")
        .flatMap(name -> Stream.of("append", "replace").map(load -> Arguments.of(load, name)));
  }

  /** In a name, # is the part's number, $ its letter, and @ the number of the export. */
  @ParameterizedTest
  @MethodSource("exporters")
  void theShardsOfRealExportersAreAllLoaded(String load, String name) throws IOException {
    loadShards(load, name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"data_#.csv", "orders_00#", "xa$"})
  void shardsThatAreNamedLikeVersionsNeedTheirFolder(String name) throws IOException {
    loadShards("replace", name, "  delivery: folder\n  settle: 0s");
  }

  private void loadShards(String load, String name, String... settings) throws IOException {
    contract(load, settings);
    List<Path> earlier = new ArrayList<>();
    for (int export = 11; export <= (load.equals("replace") ? 12 : 11); export++) {
      for (Path file : earlier) {
        Files.delete(file);
      }
      List<String> rows = List.of("1,%1$d 2,%1$d".formatted(export), export + ",1", "");
      for (int part = 0; part < rows.size(); part++) {
        String path =
            name.replace("#", "" + part)
                .replace("$", "" + "abc".charAt(part))
                .replace("@", "" + export);
        earlier.add(send("out/" + path, rows.get(part)));
        project.write("in/out/." + path + ".crc", "crc");
      }
      for (String marker :
          List.of(
              "_SUCCESS",
              "_started_" + export,
              "_committed_" + export,
              "_metadata",
              "_common_metadata")) {
        project.write("in/out/" + marker, marker.startsWith("_c") ? "{}" : "");
      }
      project.run(0);
      assertTable(rows.get(0) + " " + rows.get(1));
    }
  }

  @ParameterizedTest
  @CsvSource({"append, file", "replace, file", "append, folder"})
  void aPartOfNoBytesIsPassedOver(String load, String delivery) {
    contract(load, "  delivery: " + delivery);
    for (int day = 1; day <= 2; day++) {
      project.write("in/" + day + "/0000_part_00", "");
      load(day + "/0001_part_00", "1," + day);
    }
    assertLastingTable(load.equals("append") ? "1,1 1,2" : "1,2");
    project.write("in/3/0000_part_00", "");
    project.run(1);
  }

  @Test
  void theFirstPartsWaitWhileAnotherIsBeingWritten() throws IOException {
    send("out/part-1.csv.part", "4,1");
    load("out/part-0.csv", "1,1 2,1 3,1");
    assertThat(project.states("t")).containsExactly("waiting");
    move("out/part-1.csv.part", "out/part-1.csv");
    project.run(0);
    assertTable("1,1 2,1 3,1 4,1");
  }

  @Test
  void aFileThatSharesNoKeyWithTheSnapshotOfAnotherNameBlocks() {
    load("east.csv", "1,1 2,1 3,1");
    send("west.csv", "4,1 5,1 6,1");
    project.run(1).says("may be parts of one table", "delivery: folder");
    assertTable("1,1 2,1 3,1");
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
