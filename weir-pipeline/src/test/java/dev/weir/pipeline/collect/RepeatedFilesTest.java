package dev.weir.pipeline.collect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.Gzip;
import dev.weir.pipeline.fixture.InboxFixture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests files that are moved, copied, compressed, corrected or sent again. */
class RepeatedFilesTest extends InboxFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"append|1,10 1,20 2,30", "merge|1,20 2,30", "replace|1,20 2,30"})
  void aFileThatIsMovedCopiedOrCompressedIsTheSameDelivery(String load, String table)
      throws IOException {
    contract(load);
    load("a.csv", "1,10");
    load("b.csv", "1,20 2,30");
    move("a.csv", "done/2026-03-09/z.csv");
    project.run(0).says("same content as delivery 1");
    send("a (1).csv", "1,10");
    project.write("in/a.csv.gz", Gzip.of("id,v\n1,10\n".getBytes(UTF_8)));
    project.run(0);
    assertThat(project.states("t"))
        .containsExactly("published", "published", "duplicate", "duplicate", "duplicate");
    assertThat(project.releases()).hasSize(2);
    project.readiness().exits(0);
    assertLastingTable(table);
  }

  @ParameterizedTest
  @CsvSource({
    "merge, 2026-03-0%d.csv",
    "replace, 2026-03-0%d.csv",
    "replace, a.csv",
    "merge, a.csv"
  })
  void valuesMayGoBackToWhatTheyWere(String load, String path) {
    contract(load);
    for (int day = 1; day <= 3; day++) {
      load(path.formatted(day), "1," + day % 2);
    }
    assertLastingTable("1,1");
  }

  @Test
  void anOldFileThatIsPutBackWithItsOldTimeBlocks() throws IOException {
    contract("replace");
    FileTime old = FileTime.from(Instant.now().minusSeconds(900));
    Files.setLastModifiedTime(send("a.csv", "1,1"), old);
    project.run(0);
    load("a.csv", "1,2");
    Files.setLastModifiedTime(send("a.csv", "1,1"), old);
    project.run(1).says("with its old time");
    assertTable("1,2");
  }

  @Test
  void aFileThatIsCompressedAgainAtItsPathIsNotLoadedAgain() {
    contract("append", "redelivery: append");
    byte[] packed = Gzip.of("id,v\n1,10\n".getBytes(UTF_8));
    project.write("in/a.csv.gz", packed);
    project.run(0);
    // The header has the time of compression.
    packed[4]++;
    project.write("in/a.csv.gz", packed);
    project.run(0);
    assertTable("1,10");
  }

  @Test
  void aHeldFileThatIsMovedIsStillLoaded() throws IOException {
    contract("append");
    send("1.csv", "1,x");
    send("2.csv", "2,2");
    project.run(1);
    move("2.csv", "done/2.csv");
    project.run(1);
    load("1.csv", "1,1");
    assertTable("1,1 2,2");
  }

  @Test
  void aCorrectionOfAHeldCorrectionReplacesTheLoadedFile() {
    contract("append");
    load("2.csv", "2,1 3,1");
    send("1.csv", "1,x");
    send("2.csv", "2,1 3,2");
    project.run(1);
    send("2.csv", "2,1 3,3");
    load("1.csv", "1,1");
    assertLastingTable("1,1 2,1 3,3");
  }

  @Test
  void aDeliveryThatWasUndoneCanBeCorrectedBeforeItsReplay() {
    contract("merge");
    load("1.csv", "1,1");
    load("2.csv", "1,2 2,2 3,2");
    project.rollback(1).exits(0);
    send("2.csv", "2,2 3,2");
    project.run(1);
    project.replay("t").exits(0);
    assertLastingTable("1,1 2,2 3,2");
  }

  @Test
  void aSkippedFileStaysOutWhenItIsMoved() throws IOException {
    contract("append");
    load("1.csv", "1,1");
    send("2.csv", "2,x");
    project.run(1);
    project.skip("2").exits(0);
    move("2.csv", "done/2.csv");
    project.run(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "append|2026-03-02.csv|1,1 1,3 2,1 3,1 4,2 5,2",
        "append|2026-03-02_fixed.csv|1,1 1,3 2,1 3,1 4,2 5,2",
        "merge|2026-03-02.csv|1,3 2,1 3,1 4,2 5,2",
        "merge|2026-03-02_v2.csv|1,3 2,1 3,1 4,2 5,2"
      })
  void aCorrectionTakesThePlaceOfWhatItCorrects(String load, String path, String table) {
    contract(load);
    load("2026-03-01.csv", "1,1 2,1 3,1");
    load("2026-03-02.csv", "2,2 4,2 5,2");
    load("2026-03-03.csv", "1,3");
    load(path, "4,2 5,2");
    assertThat(project.states("t"))
        .containsExactly("published", "replaced", "published", "published");
    assertLastingTable(table);
  }

  @Test
  void aCorrectionThatKeepsItsKeysReadsNoOtherDelivery() {
    contract("merge");
    load("1.csv", "1,1 2,9");
    load("2.csv", "1,2");
    send("1.csv", "1,1 2,1");
    assertThat(project.run(0).out()).doesNotContain("in/2.csv");
    assertLastingTable("1,2 2,1");
  }

  @Test
  void aRebuildThatFailsBlocksTheCorrection() {
    contract("merge");
    load("1.csv", "1,-1");
    load("2.csv", "2,2 3,2 4,2");
    contract("merge", "checks: [{holds: v > 0}]");
    send("2.csv", "3,2 4,2");
    project.run(1).says("about delivery 1 (in/1.csv)");
    assertThat(project.states("t")).containsExactly("published", "published", "blocked");
    assertTable("1,-1 2,2 3,2 4,2");
  }

  @Test
  void unchangedRecordsOfAnUndatedFileUndoNothing() {
    contract("merge");
    load("east.csv", "1,1 2,9 3,1");
    load("west.csv", "1,2 3,2");
    load("east.csv", "1,1 2,1 3,3");
    assertLastingTable("1,2 2,1 3,3");
  }

  @Test
  void theLastFewDaysAtOnePathLoseNoRow() {
    contract("merge");
    load("changes.csv", "1,1 2,1 3,1");
    load("changes.csv", "2,1 3,1 4,1");
    assertLastingTable("1,1 2,1 3,1 4,1");
  }

  @Test
  void aFileThatRepeatsAllOfTheLastOneIsNotAppended() {
    contract("append");
    load("1.csv", "1,1 2,1");
    send("2.csv", "1,1 2,1 3,1");
    project.run(1).says("repeats records of delivery 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"changes_v2.csv", "changes_2026.csv", "changes_2026-03.csv"})
  void aNumberThatNeverChangesMakesNoCorrection(String path) {
    contract("merge");
    load(path, "1,1 2,1 3,1");
    load(path, "2,1 3,1 4,1");
    assertTable("1,1 2,1 3,1 4,1");
  }

  @Test
  void newReadingsForTheSameIdsAreNoCorrection() {
    contract("append");
    load("2026-03-01.csv", "1,1 2,1");
    send("2026-03-01.csv", "1,2 2,2");
    project.run(1).says("redelivery: append");
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "merge", "replace"})
  void anOriginalThatComesAfterItsCorrectionIsNotLoaded(String load) {
    contract(load);
    load("2026-03-01_corrected.csv", "1,1 2,2");
    load("2026-03-01.csv", "1,1 2,9");
    assertLastingTable("1,1 2,2");
  }

  @Test
  void aFileIsCorrectedAtThePathToWhichItWasMoved() throws IOException {
    contract("append");
    load("a.csv", "1,1 2,9");
    move("a.csv", "2026-03-10/b.csv");
    project.run(0);
    load("2026-03-10/b.csv", "1,1 2,2");
    assertLastingTable("1,1 2,2");
  }

  @Test
  void aZipOfLoadedFilesIsNotLoaded() throws IOException {
    contract("append");
    List<Path> files = List.of(send("1.csv", "1,1"), send("2.csv", "2,2"));
    project.run(0);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Path file : files) {
        zip.putNextEntry(new ZipEntry(file.getFileName().toString()));
        Files.copy(file, zip);
      }
    }
    project.write("in/archive.zip", bytes.toByteArray());
    project.run(0).says("have all come before");
    assertTable("1,1 2,2");
  }

  @Test
  void aSmallFileMayLackItsLastLineBreak() {
    contract("replace");
    load("1.csv", "1,10 2,20 3,30");
    project.write("in/2.csv", "id,v\n1,11\n2,21");
    project.run(0);
    assertTable("1,11 2,21");
  }

  @Test
  void theNextWindowOfAFeedDoesNotClearABlock() {
    contract("merge");
    send("changes.csv", "1,1 2,1 3,1 4,x");
    project.run(1);
    send("changes.csv", "2,1 3,1 4,1 5,1");
    project.run(1);
    assertThat(project.states("t")).containsExactly("blocked", "held");
  }

  @Test
  void theNextDaysFileDoesNotClearABlock() {
    contract("merge");
    load("changes.csv", "1,10");
    send("changes.csv", "2,20 3,x");
    project.run(1);
    send("changes.csv", "3,31 4,40");
    project.run(1);
    assertThat(project.states("t")).containsExactly("published", "blocked", "held");
    load("changes.csv", "2,20 3,30");
    assertLastingTable("1,10 2,20 3,31 4,40");
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "merge", "replace"})
  void aCopyThatIsCutOffBlocksUntilTheWholeFileIsBack(String load) {
    contract(load);
    load("1.csv", "1,1000 2,1000 3,1000 4,1000");
    project.write("in/1.csv", "id,v\n1,1000\n2,10");
    project.run(1).says("ends inside a line");
    send("1.csv", "1,1000 2,1000");
    project.run(1).says("lacks the last 2 lines");
    load("1.csv", "1,1000 2,1000 3,1000 4,1000");
    assertLastingTable("1,1000 2,1000 3,1000 4,1000");
  }

  @Test
  void aNewFileWithoutItsSendersLastLineBreakMayBeCutOff() {
    contract("append");
    send("1.csv", "1,1000");
    load("2.csv", "2,1000");
    project.write("in/3.csv", "id,v\n3,10");
    project.run(1).says("may be cut off");
    load("3.csv", "3,1000");
    assertTable("1,1000 2,1000 3,1000");
  }
}
