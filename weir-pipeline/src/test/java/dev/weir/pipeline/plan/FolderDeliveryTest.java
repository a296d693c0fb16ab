package dev.weir.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.Source;
import dev.weir.pipeline.fixture.InboxFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests tables with {@code delivery: folder}. */
class FolderDeliveryTest extends InboxFixture {
  private void folders(String load, String... more) {
    String rest = String.join("\n", more);
    contract(load, "  delivery: folder", rest.contains("settle") ? "" : "  settle: 0s", rest);
  }

  private void mark(String folder) {
    project.write("in/" + folder + "/_SUCCESS", "");
  }

  private void remove(String... paths) throws IOException {
    for (String path : paths) {
      Files.delete(project.root().resolve("in/" + path));
    }
  }

  private List<String> folderStates() {
    return project.rows(
        "select state from quality.deliveries where path like '%/' order by delivery");
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "merge", "replace"})
  void oneBadFileBlocksAllUntilItIsCorrectedOrRemoved(String load) throws IOException {
    folders(load, "checks: [{row_count: {min: 3}}]");
    send("day/east.csv", "1,1 2,1");
    send("day/west.csv", "3,x");
    send("day/junk.csv", "x,x");
    project.run(1).says("Correct the files in in/day/");
    send("day/west.csv", "3,1");
    project.run(1).says("in/day/junk.csv");
    assertThat(project.releases()).isEmpty();

    remove("day/junk.csv");
    project.run(0);

    assertThat(folderStates()).containsExactly("superseded", "superseded", "published");
    remove("day/east.csv", "day/west.csv");
    assertLastingTable("1,1 2,1 3,1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "merge", "replace"})
  void aLoadedFolderIsAsItsSenderLeavesIt(String load) throws IOException {
    folders(load);
    send("2026-03-01/part-0.csv", "1,1");
    load("2026-03-01/part-1.csv", "2,1 3,1");
    load("2026-03-01/part-2.csv", "4,1");
    assertTable("1,1 2,1 3,1 4,1");
    load("2026-03-01/part-1.csv", "2,2 5,2");
    assertTable("1,1 2,2 4,1 5,2");
    remove("2026-03-01/part-2.csv");
    project.run(0).says("their rows stay");
    assertTable("1,1 2,2 4,1 5,2");
    mark("2026-03-01");
    project.run(0);
    assertTable("1,1 2,2 5,2");

    remove("2026-03-01/part-0.csv", "2026-03-01/part-1.csv");
    send("2026-03-01/part-0-9c1e4d7a.csv", "1,1 2,2 5,3");
    mark("2026-03-01");
    project.run(0);
    move("2026-03-01", "done/2026-03-01");
    project.run(0);

    assertThat(folderStates()).endsWith("published", "duplicate");
    assertLastingTable("1,1 2,2 5,3");
  }

  @Test
  void aFolderWaitsForItsWriterAndHoldsLaterOnes() throws IOException {
    folders("merge");
    send("1/a.csv", "1,1");
    send("1/b.csv.part", "2,1");
    send("2/a.csv", "2,2");
    project.run(0);
    project.status().says("the writer of in/1/b.csv.part");
    assertThat(project.releases()).isEmpty();

    move("1/b.csv.part", "1/b.csv");
    project.run(0);

    assertThat(folderStates()).containsExactly("published", "published");
    assertLastingTable("1,1 2,2");
  }

  @Test
  void aMarkerEndsTheWaitForStillness() throws IOException {
    folders("append", "  settle: 1h");
    send("1/a.csv", "1,1");
    project.run(0).says("to be still for 1 hour");
    send("1/_temporary/0/b.csv", "2,1");
    project.run(0).says("in/1/_temporary");

    mark("1");
    project.run(0);

    assertTable("1,1");
    load("1/b.csv", "2,1");
    assertThat(folderStates()).containsExactly("published", "waiting");
    remove("1/b.csv");
    project.run(0);
    assertThat(folderStates()).containsExactly("published", "superseded");
  }

  @Test
  void aCopyThatKeepsOldTimesIsNotTakenHalfway() throws IOException {
    folders("append", "  settle: 1h");
    FileTime old = FileTime.from(Instant.now().minus(Duration.ofDays(1)));
    project.run(0);
    Files.setLastModifiedTime(send("1/a.csv", "1,1"), old);
    project.runPausedAt("Waiting for in/1/ to be still", () -> send("1/b.csv", "2,1"));
    assertThat(folderStates()).containsExactly("waiting");
    mark("1");
    project.run(0);
    assertTable("1,1 2,1");
  }

  @Test
  void aBlockedFolderThatIsBeingDeletedStaysBlocked() throws IOException {
    folders("append");
    send("1/a.csv", "x,x");
    Path last = send("1/b.csv", "2,1");
    project.run(1);
    folders("append", "  settle: 2s");
    remove("1/a.csv");
    project.runPausedAt(
        "Waiting for in/1/ to be still", () -> assertThat(last.toFile().delete()).isTrue());
    assertThat(folderStates()).containsExactly("blocked");
  }

  @Test
  void aFeedWithMarkersWaitsForEachUntilItIsSkipped() throws IOException {
    folders("append");
    send("1/a.csv", "1,1");
    mark("1");
    project.run(0);
    remove("1/a.csv", "1/_SUCCESS");
    send("2/a.csv", "2,1");
    send("3/a.csv", "3,1");
    mark("3");
    project.run(0).says("in/2/_SUCCESS, as other folders have had one");
    project.replay("t").exits(0);
    assertTable("1,1");
    folders("append", "max_wait: 0s");
    project.run(1).says("max_wait");

    project.skip("in/2").exits(0);
    project.run(0);

    assertLastingTable("1,1 3,1");
  }

  @Test
  void aDeclaredMarkerIsRequired() {
    folders("replace", "  manifest: _SUCCESS");
    load("day=2026-03-01/a.csv", "1,1");
    assertThat(project.releases()).isEmpty();
    mark(".");
    project.run(0);
    assertTable("1,1");
  }

  @Test
  void aManifestSaysWhichFilesAFolderHasAndJoinsOtherTables() {
    String from = "from: {files: 'in/*/%s', manifest: m.json%s}\ncolumns: {id: int, v: int}";
    project.contract("t", from.formatted("t*.csv", ", delivery: folder"));
    project.contract("u", from.formatted("u.csv", ""));
    String manifest =
        "{\"files\": [{\"name\": \"t1.csv\", \"rows\": 1}, {\"name\": \"t2.csv\", \"rows\": %d},"
            + " {\"name\": \"u.csv\"}]}";
    send("1/u.csv", "9,9");
    project.write("in/1/m.json", manifest.formatted(2));
    project.run(0);
    load("1/t1.csv", "1,1");
    project.status().says("in/1/t2.csv");
    send("1/t2.csv", "2,1");
    project.run(1).says("has 2 records, but in/1/m.json says 3");
    assertThat(project.releases()).isEmpty();

    project.write("in/1/m.json", manifest.formatted(1));
    project.run(0);

    assertLastingTable("1,1 2,1");
    assertThat(project.states("u")).containsExactly("published");
  }

  @Test
  void linkedTablesOfTheSameDropWaitForAFolder() throws IOException {
    project.contract(
        "t",
        "from: {files: 'in/*/t/*.csv', delivery: folder, settle: 0s}\ncolumns: {id: int, v: int}");
    project.contract(
        "u",
        "from: {files: 'in/*/u.csv'}\n"
            + "columns: {id: {type: int, checks: [references: t.id]}, v: int}");
    send("1/t/a.csv", "1,1");
    send("1/u.csv", "1,1");
    send("2/t/a.csv", "2,1");
    send("2/t/b.csv.tmp", "3,1");
    load("2/u.csv", "3,1");
    assertThat(project.states("u")).containsExactly("published", "waiting");

    move("2/t/b.csv.tmp", "2/t/b.csv");
    project.run(0);

    assertThat(project.states("u")).containsExactly("published", "published");
  }

  @Test
  void shardsWithAHeaderOnlyInTheFirstAreReadWithoutHeaders() {
    folders("replace", "  header: false");
    send("xaa", "1,1");
    project.write("in/xab", "2,1\n3,1\n");
    project.run(0);
    assertTable("1,1 2,1 3,1");
  }

  @Test
  void findingsNameTheFileAndTheLine() {
    folders("append", "max_invalid: 1", "checks: [{unique: [id], on_fail: warn}]");
    send("1/a.csv", "1,1");
    project.write("in/1/b.csv", "v;id\n2;1\nx;3\n");
    project.run(0);

    assertThat(project.rows("select file, line from quarantine.t")).containsExactly("in/1/b.csv|3");
    assertThat(project.failingRows("t", "id_unique").exits(0).out())
        .contains("in/1/a.csv", "in/1/b.csv");
  }

  @Test
  void aRollbackUndoesAFolderAndAReplayLoadsItAgain() {
    folders("append");
    load("1/a.csv", "1,1");
    send("2/a.csv", "2,1");
    load("2/b.csv", "3,1");
    project.rollback(1).exits(0);
    project.run(1);
    assertTable("1,1");
    project.replay("t").exits(0);
    assertTable("1,1 2,1 3,1");
  }

  @Test
  void aRunThatDiesWhileCopyingLosesNothing() {
    folders("append");
    send("1/a.csv", "1,1");
    send("1/b.csv", "2,1");
    Runnable crash =
        () -> {
          throw new IllegalStateException("killed");
        };
    assertThatThrownBy(() -> project.runPausedAt("Keeping in/1/b.csv", crash)).hasMessage("killed");
    project.runPausedAt("Keeping in/1/b.csv", () -> send("1/c.csv", "3,1"));
    assertThat(project.releases()).isEmpty();

    project.run(0);

    assertThat(project.states("t"))
        .containsExactlyInAnyOrder("joined", "joined", "joined", "published");
    assertTable("1,1 2,1 3,1");
  }

  @ParameterizedTest
  @CsvSource({
    "1/a (1).csv, '1,1 2,1', two versions of one file",
    "1/a_v2.csv, '1,1 2,2', two versions of one file",
    "2/b.csv, '1,1 2,1', which has come before"
  })
  void noFileIsAppendedTwice(String path, String rows, String finding) {
    folders("append");
    load("1/a.csv", "1,1 2,1");
    send(path, rows);
    send(DataFile.beside(path, "z.csv"), "9,9");
    project.run(1).says(finding);
    assertTable("1,1 2,1");
  }

  @Test
  void aFolderThatIsFilledAgainIsARedelivery() throws IOException {
    folders("append", "redelivery: append");
    send("now/a.csv", "1,1");
    load("now/b.csv", "2,1");
    remove("now/a.csv");
    send("now/c.csv", "3,1");
    project.run(1).says("in/now/b.csv, which has come before");
    remove("now/b.csv");
    project.run(0);
    assertLastingTable("1,1 2,1 3,1");
  }

  @Test
  void aLatePartDoesNotReplaceASnapshotThatWasClearedAway() throws IOException {
    folders("replace");
    load("2026-03-01/a.csv", "1,1 2,1");
    remove("2026-03-01/a.csv");
    send("2026-03-01/b.csv", "3,1");
    project.run(1).says("none of the files and none of the keys");
    mark("2026-03-01");
    project.run(0);
    assertTable("3,1");
  }

  @ParameterizedTest
  @CsvSource({"append, 0", "replace, 1"})
  void aTableCanChangeFromFilesToFolders(String load, int exit) {
    contract(load);
    load("east.csv", "1,1");
    send("west.csv", "2,1");
    project.run(exit);
    folders(load);
    project.run(0);
    assertTable("1,1 2,1");
    load("north.csv", "3,1");
    assertLastingTable("1,1 2,1 3,1");
  }

  @ParameterizedTest
  @CsvSource({
    "in/**, replace, in/out/region=a/x.csv, in/out/",
    "in, append, in/region=a/store=7/x.csv, in/",
    "in/**, append, in/year=2026/month=3/day=1/region=a/x.csv, in/year=2026/month=3/day=1/",
    "in/**, replace, in/2026-03-01/day=2026-02-27/x.csv, in/2026-03-01/",
    "in/**, replace, in/2026-03-01/east/x.csv, in/2026-03-01/east/",
    "in/*/**, replace, in/2026-03-01/east/x.csv, in/2026-03-01/",
    "in/{a}/*.csv, append, in/east/x.csv, in/east/",
    "in/{a}/*.csv, replace, in/east/x.csv, in/",
    "in/*/{a}/*.csv, append, in/7/east/x.csv, in/7/",
    "in/x.csv, append, in/x.csv, in/",
    "*.csv, append, x.csv, ./"
  })
  void partitionFoldersBelongToTheFolderAbove(
      String files, String load, String file, String folder) {
    String text =
        "from: {files: '%s', delivery: folder}\nload: %s\ncolumns: {a: text}"
            .formatted(files, load);
    Source source =
        ContractReader.read("t", YamlParser.parse(text, "t"), text)
            .origin()
            .asSource()
            .orElseThrow();

    assertThat(source.deliveryPath(file)).isEqualTo(folder);
  }
}
