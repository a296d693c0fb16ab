package dev.weir.pipeline.erase;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.formats.fixture.TestArchives;
import dev.weir.formats.fixture.TestAvroFiles;
import dev.weir.lake.store.FileHashes;
import dev.weir.pipeline.erase.SenderFormat.Person;
import dev.weir.pipeline.fixture.ErasingProject;
import dev.weir.pipeline.fixture.PlanOutcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what becomes of raw copies in an erasure, and of the files that come after it. */
class RawCopyErasureTest {
  private static final String ANN = "ann@mail.org";
  private static final String FILES = "from: {files: 'inbox/*/people.*'}\n";
  private static final String COLUMNS = "columns: {id: int, email: text, points: int}\n";
  private static final String MERGE = "load: merge\nkey: [id]\n";
  private static final String FIRST = "id,email,points\n1,ann@mail.org,5\n2,bob@mail.org,6\n";

  private ErasingProject project;

  @BeforeEach
  void create(@TempDir Path root) {
    project = new ErasingProject(root);
  }

  private List<String> eraseAnn() {
    return project.erase("people", "email = '" + ANN + "'").exits(0).value().notes();
  }

  private void loadAndErase() {
    project.run(0);
    assertThat(eraseAnn()).noneMatch(note -> note.contains("still"));
    project.replay("people").exits(0);
  }

  private void people(int night, String... rows) {
    project.deliver(night, "people", "id,email,points", String.join("\n", rows));
  }

  private List<String> ids() {
    return project.rows("select id from people order by id");
  }

  private void assertGone() {
    project.assertGone(ANN);
  }

  @Test
  void tomorrowsSnapshotLosesTheErasedKey() throws IOException {
    project.contract(
        "people",
        FILES
            + "load: replace\n"
            + COLUMNS.replace("id: int", "id: {type: int, checks: [unique]}"));
    project.write("inbox/1/people.csv", FIRST);
    loadAndErase();

    people(2, "1,ann@mail.org,9", "2,bob@mail.org,6", "3,cid@mail.org,7");
    assertThat(project.run(0).value().notices())
        .anyMatch(it -> it.contains("has 1 record that Weir leaves out"));
    assertThat(ids()).containsExactly("2", "3");
    assertThat(
            project.rows(
                "select delivered, loaded, erased from quality.deliveries order by delivery"))
        .containsExactly("1|1|1", "2|2|1");
    assertGone();

    people(3, "2,bob@mail.org,6", "3,cid@mail.org,7", "4,ann@mail.org,0");
    assertThat(project.run(0).value().notices())
        .anyMatch(it -> it.contains("with a value by which rows were erased"));
    assertThat(ids()).containsExactly("2", "3", "4");
  }

  @Test
  @Tag("slow")
  void aKeyIsKnownUnderAnotherNameAndType() throws IOException {
    project.contract("people", FILES + MERGE + COLUMNS);
    project.write("inbox/1/people.csv", FIRST);
    loadAndErase();
    project.contract(
        "people",
        FILES
            + "load: merge\n"
            + "key: [code]\n"
            + "columns: {code: {type: text, aliases: [id]}, email: text, points: int}");
    project.replay("people").exits(0);

    project.write(
        "inbox/2/people.jsonl", "{\"code\": \"1\", \"email\": \"ann@mail.org\", \"points\": 1}\n");
    project.run(0);
    assertThat(project.rows("select code from people")).containsExactly("2");
    assertGone();
  }

  @Test
  @Tag("slow")
  void aPlanLeavesTheRecordOutAndChangesNothing() throws IOException {
    project.contract("people", FILES + MERGE + COLUMNS);
    project.write("inbox/1/people.csv", FIRST);
    loadAndErase();
    people(2, "1,ann@mail.org,9", "3,cid@mail.org,7");
    PlanOutcome plan = PlanOutcome.of(project);

    assertThat(plan.run().notices()).isNotEmpty().isEqualTo(project.run(0).value().notices());
  }

  @Test
  @Tag("slow")
  void theSameFileIsADuplicateHoweverItIsPacked() throws IOException {
    project.contract("people", FILES + COLUMNS);
    project.write("inbox/1/people.csv", FIRST);
    loadAndErase();

    project.write("inbox/1/people.csv.gz", TestArchives.gzip(FIRST));
    project.write("inbox/1/people.zip", TestArchives.zip("people.csv", FIRST));
    project.write("inbox/1/people.csv", FIRST);
    project.run(0);
    assertThat(project.states("people")).containsExactly("published", "duplicate", "duplicate");
    assertThat(ids()).containsExactly("2");
    assertGone();
  }

  @Test
  @Tag("slow")
  void aManifestStillMatches() throws IOException {
    project.contract("people", "from: {files: 'inbox/*/people.csv', manifest: m.json}\n" + COLUMNS);
    String md5 = FileHashes.digest(project.write("inbox/1/people.csv", FIRST), "MD5");
    String manifest =
        "{\"files\": [{\"name\": \"people.csv\", \"md5\": \"" + md5 + "\", \"rows\": 2}]}";
    project.write("inbox/1/m.json", manifest);
    loadAndErase();

    String next = FIRST.replace("2,bob", "3,cid");
    project.write("inbox/2/m.json", manifest.replace(md5, "0".repeat(32)));
    String right = FileHashes.digest(project.write("inbox/2/people.csv", next), "MD5");
    project.run(1);
    assertGone();
    project.write("inbox/2/m.json", manifest.replace(md5, right));
    project.run(0);
    assertThat(ids()).containsExactly("2", "3");
  }

  @Test
  @Tag("slow")
  void aFileThatGrowsReplacesItselfAndOneThatIsCutDoesNot() throws IOException {
    project.contract("people", "from: {files: inbox/people.csv}\n" + COLUMNS);
    project.write("inbox/people.csv", FIRST);
    loadAndErase();

    String grown = FIRST + "3,cid@mail.org,7\n4,dan@mail.org,8\n";
    project.write("inbox/people.csv", grown + "5,eve@mail.org,9\n6,fay@mail.org,10\n");
    project.run(0);
    assertThat(ids()).containsExactly("2", "3", "4", "5", "6");

    project.write("inbox/people.csv", grown);
    project.run(1);
    assertThat(ids()).containsExactly("2", "3", "4", "5", "6");
    assertGone();
  }

  @ParameterizedTest
  @Tag("slow")
  @EnumSource(names = {"CSV", "CSV_IN_ZIP", "JSON_LINES", "WORKBOOK", "PARQUET", "AVRO"})
  void aFolderIsReadWithItsOtherFiles(SenderFormat format) throws Exception {
    project.contract(
        "people",
        "from: {files: 'inbox/*/*.%s', delivery: folder}\nextra_columns: ignore\n"
                .formatted(format.extension)
            + COLUMNS.replace(
                "points: int",
                "points: {type: int, checks: [{between: {min: 2}, on_fail: quarantine,"
                    + " max_failures: 9}]}"));
    for (int file = 1; file <= 3; file++) {
      project.write("inbox/1/f" + file + "." + format.extension, format.write(three(10 * file)));
    }
    project.write("inbox/1/_SUCCESS", "");
    project.run(0);
    String quarantine = "select file, line, raw from quarantine.people order by all";
    List<String> setAside = project.rows(quarantine);
    project.erase("people", "id = 20").exits(0);
    project.assertGone("person20@example.org");

    project.replay("people").exits(0);
    assertThat(ids()).containsExactly("10", "12", "22", "30", "32");
    assertThat(project.rows(quarantine)).hasSize(3).isEqualTo(setAside);
    assertThat(project.quarantineCsv("people")).contains("person21@example.org");

    project.write("inbox/1/f4." + format.extension, format.write(three(40)));
    project.write("inbox/1/_SUCCESS", "");
    project.run(0);
    assertThat(ids()).containsExactly("10", "12", "22", "30", "32", "40", "42");
  }

  private static List<Person> three(int first) {
    return List.of(
        new Person(first, "a", 5), new Person(first + 1, "b", 1), new Person(first + 2, "c", 7));
  }

  @Test
  @Tag("slow")
  void anotherTablesCopyOfTheFileLosesTheValuesThatItIgnores() throws IOException {
    project.contract("people", FILES + MERGE + COLUMNS);
    project.contract("scores", FILES + "extra_columns: ignore\ncolumns: {id: int, points: int}");
    project.write("inbox/1/people.csv", FIRST);
    loadAndErase();
    people(2, "1,ann@mail.org,9");
    project.run(0);

    project.replay("scores").exits(0);
    assertThat(project.rows("select * from scores order by all"))
        .containsExactly("1|5", "1|9", "2|6");
    assertGone();
  }

  @Test
  @Tag("slow")
  void aValueInAnotherRowIsReportedAndOneInATitleGoes() {
    project.contract("people", FILES + "columns: {id: int, email: text, note: text}");
    project.deliver(
        1, "people", "id,email,note", "1,ann@mail.org,x", "2,bob@mail.org,friend of Ann@mail.org");
    project.deliver(
        2,
        "people",
        "Sent by ann@mail.org",
        "",
        "id,email,note",
        "3,cid@mail.org,y",
        "4,joann@mail.org,y");
    project.run(0);

    assertThat(eraseAnn())
        .anyMatch(note -> note.contains("1 other record of delivery 1"))
        .noneMatch(note -> note.contains(ANN));
    assertThat(project.rows("select raw like '%.erased' from quality.deliveries"))
        .containsExactly("true", "true");
  }

  @Test
  @Tag("slow")
  void keysOfJsonGoWithTheirRecord() throws IOException {
    project.contract("people", FILES + "extra_columns: ignore\n" + COLUMNS);
    project.write(
        "inbox/1/people.jsonl",
        """
        {"id": 1, "email": "ann@mail.org", "points": 1, "seen": {"ann@mail.org": 1}, "ann@mail.org": 2}
        {"id": 2, "email": "bob@mail.org", "points": 1, "seen": {"home": 3}}
        """);
    loadAndErase();
    assertGone();

    project.contract("people", FILES + COLUMNS.replace("}", ", seen: struct<home int>}"));
    project.replay("people").exits(0);
    assertThat(project.rows("select id, seen.home from people")).containsExactly("2|3");
  }

  @Test
  @Tag("slow")
  void changeEventsGoWithTheirImages() throws IOException {
    project.contract("people", FILES + MERGE + COLUMNS);
    String ann = "{\"id\": 1, \"email\": \"ann@mail.org\", \"points\": 1}";
    String bob = ann.replace("1", "2").replace("ann", "bob");
    String event =
        "{\"before\": %s, \"after\": %s, \"op\": \"%s\", \"ts_ms\": 1, \"source\": {}}\n";
    project.write(
        "inbox/1/people.jsonl",
        event.formatted(null, ann, "c")
            + event.formatted(null, bob, "c")
            + event.formatted(null, bob.replace("2", "3"), "c")
            + event.formatted(ann, ann, "u")
            + event.formatted(bob, null, "d"));
    loadAndErase();
    assertThat(ids()).containsExactly("3");

    project.write("inbox/2/people.jsonl", event.formatted(ann, null, "d"));
    project.run(0);
    assertGone();
  }

  @Test
  @Tag("slow")
  void theSpellingThatTheErasedRecordShowedStays() {
    project.contract("people", FILES + "columns: {id: int, email: text, born: date}");
    project.deliver(
        1, "people", "id,email,born", "1,ann@mail.org,31/01/1990", "2,bob@mail.org,02/03/1990");
    loadAndErase();
    assertThat(project.rows("select born from people")).containsExactly("1990-03-02");
  }

  @Test
  @Tag("slow")
  void correctionsOfOtherRecordsStay() throws IOException {
    project.contract("people", FILES + "max_invalid: 5\n" + COLUMNS);
    people(1, "1,ann@mail.org,many", "2,bob@mail.org,few", "3,cid@mail.org,3");
    project.run(0);
    String corrected =
        project
            .quarantineCsv("people")
            .replace("mail.org,many,\"", "mail.org,9,\"")
            .replace("mail.org,few,\"", "mail.org,2,\"");
    project.readmit("people", corrected).exits(0);
    assertThat(ids()).containsExactly("1", "2", "3");
    loadAndErase();

    assertThat(project.rows("select id, points from people order by id"))
        .containsExactly("2|2", "3|3");
    assertGone();
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(strings = {"load: append\n", "load: replace\n", MERGE})
  void aDeliveryMayLoseAllItsRecords(String load) throws IOException {
    project.contract("people", FILES + load + COLUMNS);
    people(1, "1,ann@mail.org,5");
    loadAndErase();
    assertThat(ids()).isEmpty();
    people(2, "2,bob@mail.org,5");
    project.run(0);
    assertThat(ids()).containsExactly("2");
    assertGone();
  }

  @Test
  @Tag("slow")
  void aFileThatCannotBeReadLosesLinesOnceItIsGivenUp() {
    project.contract("people", FILES + MERGE + COLUMNS);
    project.write("inbox/1/people.csv", FIRST);
    byte[] latin = (FIRST + "3,zoë@mail.org,1\n4,dan@mail.org,1\n").getBytes(ISO_8859_1);
    project.write("inbox/2/people.csv", latin);
    project.run(1);
    assertThat(project.erase("people", "id = 2").exits(0).value().notes())
        .anyMatch(
            note -> note.contains("delivery 2") && note.contains("still holds erased values"));

    project.skip("2").exits(0);
    assertThat(eraseAnn()).noneMatch(note -> note.contains("still"));
    assertGone();
    assertThat(project.traces("dan@mail.org")).isNotEmpty();

    project.erase("people", "email = 'bob@mail.org'").exits(0);
    project.assertGone("bob@mail.org");
  }

  @Test
  @Tag("slow")
  void aMalformedRecordWithTheErasedValueIsKeptOut() throws IOException {
    project.contract("people", FILES + MERGE + "max_invalid: 2\n" + COLUMNS);
    project.write("inbox/1/people.csv", FIRST);
    loadAndErase();

    people(
        2,
        "1,ann@mail.org,5,more",
        "3,cid@mail.org,5,more",
        "4,dan@mail.org,1",
        "5,eve@mail.org,1",
        "6,fay@mail.org,1");
    project.run(0);
    assertThat(project.rows("select line from quarantine.people")).containsExactly("3");
    assertGone();
  }

  @Test
  @Tag("slow")
  void partsOfASnapshotMayDifferInTheirTypes() throws Exception {
    project.contract("people", "from: {files: 'inbox/*/*.avro'}\nload: replace\n" + COLUMNS);
    String fields =
        "{'name':'id','type':'%s'},{'name':'email','type':'string'},{'name':'points','type':'%s'}";
    String row = "{'id':%s,'email':'%s','points':7}";
    project.write(
        "inbox/1/part-0.avro",
        TestAvroFiles.avro(
            "null", fields.formatted("int", "long"), row.formatted(1, ANN), row.formatted(2, "b")));
    project.write(
        "inbox/1/part-1.avro",
        TestAvroFiles.avro("null", fields.formatted("long", "double"), row.formatted(3, "c")));
    loadAndErase();

    assertThat(project.rows("select id, points from people order by id"))
        .containsExactly("2|7", "3|7");
    assertGone();
  }

  @Test
  @Tag("slow")
  void aKeyThatLosesOnlySomeVersionsStillComesIn() {
    project.contract("people", FILES + MERGE + COLUMNS);
    project.contract(
        "orders",
        "from: {files: 'inbox/*/orders.csv'}\n"
            + MERGE
            + "columns: {id: int, buyer: {type: int, checks: [{references: people.id}]}, n: int}");
    project.write("inbox/1/people.csv", FIRST);
    project.deliver(1, "orders", "id,buyer,n", "10,1,1");
    project.deliver(2, "orders", "id,buyer,n", "10,2,2");
    project.run(0);
    project.eraseCascading("people", "id = 1").exits(0);

    project.deliver(3, "orders", "id,buyer,n", "10,2,3");
    project.run(0);
    assertThat(project.rows("select * from orders")).containsExactly("10|2|3");
  }
}
