package dev.weir.pipeline.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.InboxFixture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests what the columns in a file's path mean for its identity and its position. */
class PathIdentityTest extends InboxFixture {
  private void declare(String files, String columns, String more) {
    project.contract(
        "t",
        "from: {files: '%s'}\ncolumns: {id: int, v: int, %s}\n%s".formatted(files, columns, more));
  }

  private List<String> rows(String columns) {
    return project.rows("select distinct " + columns + " from t order by all");
  }

  @Test
  void theSameBytesUnderOtherValuesAreOtherRows() {
    declare("in/**/{region}/r_{day}.csv", "region: text, day: date", "");
    load("east/r_2026-03-01.csv", "1,1 2,1");
    send("north_east/r_2026-03-01.csv", "1,1 2,1");
    load("east/r_2026-03-02.csv", "1,1 2,1");
    load("east/r_2026-03-03.csv", "1,1 2,1 3,1");
    send("east/r_2026-03-02 (1).csv", "1,1 2,1");
    load("done/east/r_2026-03-01.csv", "1,1 2,1");
    load("east/r_2026-03-01_v2.csv", "1,1 2,2");

    assertThat(
            project.rows(
                "select region, day::text, count(*), sum(v)::int from t group by all order by all"))
        .containsExactly(
            "east|2026-03-01|2|3",
            "east|2026-03-02|2|2",
            "east|2026-03-03|3|3",
            "north_east|2026-03-01|2|2");
  }

  @Test
  void aFolderDoesNotMakeOtherRowsOfAFileThatHasTheColumn() {
    project.contract("t", "from: {files: in}\ncolumns: {id: int, v: int}");
    load("v=1/a.csv", "1,1");
    send("v=2/a.csv", "1,1");
    project.run(1).says("the same bytes were loaded");
  }

  @Test
  void aRenamedFileMendsABlockButDoesNotDoubleLoadedRows() throws IOException {
    declare("in/{day}.csv", "day: date", "");
    send("2026-13-01.csv", "1,1");
    project.run(1);
    move("2026-13-01.csv", "2026-03-01.csv");
    project.run(0);
    move("2026-03-01.csv", "2026-03-02.csv");
    project.run(1).says("moved to a path with other values");
    declare("in/{day}.csv", "day: date", "redelivery: replace");
    project.run(0);
    assertThat(rows("day::text")).containsExactly("2026-03-02");
  }

  @ParameterizedTest
  @CsvSource({"MM-dd-yyyy, 2", "dd-MM-yyyy, 1"})
  void theSpellingOfAColumnOrdersTheFiles(String parse, String winner) {
    declare("in/{day}.csv", "day: {type: date, parse: " + parse + "}", "load: merge\nkey: id");
    load("01-02-2026.csv", "1,1");
    load("02-01-2026.csv", "1,2");
    assertLastingTable("1," + winner);
  }

  @Test
  void aNameInBracesIsADeclaredColumnUnlessAVariableGaveIt() {
    send("east/a.csv", "1,1");
    send("west/a.csv", "2,1");
    declare("in/{regoin}/a.csv", "region: text", "");
    project.run(2).says("Did you mean {region}?");
    declare("in/{${env:REGIONS:-east}}/a.csv", "", "");
    project.run(0);
    assertTable("1,1");
  }

  @Test
  void aReplayKeepsTheValuesAfterTheInboxHasMoved() {
    declare("in/{r}/*.csv", "r: text", "");
    load("east/a.csv", "1,1");
    declare("landing/zone/{r}/*.csv", "r: text", "");
    project.replay("t").exits(0);
    assertThat(rows("r")).containsExactly("east");
  }

  @Test
  void withoutASpellingTheBlockOffersEachOrder() {
    contract("merge");
    send("01-02-2026.csv", "1,1");
    send("02-01-2026.csv", "1,2");
    project.run(1).says("# order: day_first", "# order: month_first");
  }

  @Test
  void theNumberOfAStoreIsNoPosition() {
    declare("in/{store}/*.csv", "store: int", "load: merge\nkey: id");
    load("170/a.csv", "1,1");
    load("3/a.csv", "1,2");
    assertLastingTable("1,2");
  }

  @ParameterizedTest
  @CsvSource({
    "in/{r}.csv, %s.csv",
    "in/{r}/*.csv, %s/stock.csv",
    "in/**, r=%s/data.csv",
    "in/**, out/r=%s/part-0.csv"
  })
  void partitionsDoNotReplaceEachOther(String files, String path) {
    declare(files, "r: text", "load: replace");
    load(path.formatted("1"), "1,1 2,1");
    load(path.formatted("2"), "1,1 2,1");
    load(path.formatted("1"), "1,3");
    assertLastingTable("1,1 1,3 2,1");
  }

  @Test
  void theFirstPartitionOfADayDoesNotReplaceTheOthers() {
    declare("in/{r}/{day}.csv", "r: text, day: date", "load: replace");
    send("east/2026-03-01.csv", "1,1");
    load("west/2026-03-01.csv", "1,1");
    send("east/2026-03-02.csv", "1,2");
    project.run(1).says("nothing in place of in/west/2026-03-01.csv");
    load("west/2026-03-02.csv", "1,3");
    assertLastingTable("1,2 1,3");
  }

  @Test
  void partitionsOfAColumnThatIsNotDeclaredBlock() {
    contract("replace");
    load("r=east/data.csv", "1,1 2,1");
    send("r=west/data.csv", "1,2 2,2");
    project.run(1).says("delivery: folder");
  }

  @Test
  void aZipWithTheSameFileInAnotherPartitionIsNoCopy() throws IOException {
    declare("in", "r: text", "load: replace");
    for (String region : List.of("east", "west")) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
        zip.putNextEntry(new ZipEntry("r=" + region + "/a.csv"));
        zip.write("id,v\n1,1\n".getBytes(UTF_8));
      }
      project.write("in/export.zip", bytes.toByteArray());
      project.run(0);
      assertThat(rows("r")).containsExactly(region);
    }
  }

  @Test
  void aFolderWhosePartitionsSwapTheirRowsIsNoCopy() {
    project.contract(
        "t",
        """
        from: {files: in, delivery: folder, settle: 0s}
        load: replace
        columns: {id: int, v: int, r: text}
        """);
    send("r=east/a.csv", "1,1");
    load("r=west/a.csv", "2,1");
    send("r=east/a.csv", "2,1");
    load("r=west/a.csv", "1,1");
    assertThat(rows("id, r")).containsExactly("1|west", "2|east");
  }
}
