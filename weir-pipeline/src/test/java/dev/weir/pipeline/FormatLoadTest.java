package dev.weir.pipeline;

import static dev.weir.formats.fixture.TestArchives.gzip;
import static dev.weir.formats.fixture.TestArchives.zip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.weir.core.result.RunResult;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What reaches a table and its quarantine from files in formats other than CSV. */
class FormatLoadTest {
  private static final String FROM = "from: {files: 'inbox/*/t.parquet'}\n";

  @TempDir Path temp;
  private PipelineProject project;

  @BeforeEach
  void createProject() {
    project = new PipelineProject(temp.resolve("project"));
  }

  private byte[] deliver(int night, String query) throws IOException {
    Path file = temp.resolve("t.parquet");
    ProjectFolder.execute("jdbc:duckdb:", "copy (" + query + ") to '" + file + "'");
    byte[] bytes = Files.readAllBytes(file);
    project.write("inbox/" + night + "/t.parquet", bytes);
    return bytes;
  }

  private void assertLoadedUnchanged(String query) throws IOException {
    project.contract("t", FROM);
    deliver(1, query);
    project.run(0);
    assertThat(project.rows("select count(*) from t")).containsExactly("1");
    assertThat(project.rows("from t except (" + query + ")")).isEmpty();
  }

  @Test
  void everyScalarTypeArrivesUnchanged() throws IOException {
    assertLoadedUnchanged(
        """
        select true a, -128::smallint b, 7::tinyint c, 2147483647 d, 9223372036854775807 e,
          255::utinyint f, 4294967295::uinteger g, 18446744073709551615::ubigint h, 0.5::float i,
          'nan'::double j, 1.25::decimal(4,2) k, 1234567890123456789012345678.0123456789 l,
          '007' m, '' n, date '0001-01-01' o, timestamp '2026-01-01 01:02:03.456789' p,
          timestamptz '2026-01-01 00:00:00+05' q, timestamp_ns '2026-01-01 00:00:00.000001' r,
          null::int s
        """);
  }

  @Test
  void nestedTypesArriveUnchanged() throws IOException {
    assertLoadedUnchanged(
        "select [1, null] a, {'x': 1, 'y z': ['p']} b, [{'k': 1.5, 'l': [[1]]}] c, []::text[] d");
  }

  @Test
  void typeThatNoTableStoresIsNamedAndCanBeText() throws IOException {
    project.contract("t", FROM);
    deliver(1, "select time '01:02:03' as clock");
    project.run(2).says("clock", "declare it as text");
    project.contract("t", FROM + "columns: {clock: text}");
    project.run(0);
    assertThat(project.rows("from t")).containsExactly("01:02:03");
  }

  @Test
  void lossInsideANestedValueIsNotSilent() throws IOException {
    project.contract("t", FROM + "columns: {v: 'list<int>'}");
    deliver(1, "select [1.0, 2.5] as v");
    assertThat(project.run().exit()).isIn(1, 2);
    assertThat(project.releases()).isEmpty();
  }

  @Test
  void truncatedFileBlocks() throws IOException {
    project.contract("t", FROM);
    byte[] whole = deliver(1, "select 1 as v");
    project.write("inbox/1/t.parquet", Arrays.copyOf(whole, whole.length - 9));
    project.run(1).says("not whole Parquet");
  }

  @Test
  void damagedPageBlocks() throws IOException {
    project.contract("t", FROM);
    byte[] bytes = deliver(1, "select range as v from range(1000)");
    Arrays.fill(bytes, 4, 60, (byte) 0xFF);
    project.write("inbox/1/t.parquet", bytes);
    project.run(1).says("BLOCKED t").says("inbox/1/t.parquet cannot be read to its end");
    assertThat(project.releases()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jsonl | {"id":1,"p":[1.5]}       | {"id":2,"p":[1.005]}       | ''
          json  | [{"id":1,"p":[1.5]},     | {"id":2,"p":[1.005]}       | ]
          xml   | <r><o id="1"><p>1.5</p></o> | <o id="2"><p>1.005</p></o> | </r>
          """)
  void invalidRecordIsQuarantinedWithItsLineAndText(
      String format, String good, String bad, String end) {
    project.contract(
        "t",
        "from: {files: 'inbox/*'}\nmax_invalid: 1\ncolumns: {id: int, p: 'list<decimal(8,2)>'}");
    project.write("inbox/t." + format, String.join("\n", good, bad, end));
    project.run(0).says("2 delivered = 1 loaded + 1 quarantined");
    assertThat(project.rows("select id, p[1]::text from t")).containsExactly("1|1.50");
    assertThat(project.rows("select line, raw, errors[1].column from quarantine.t"))
        .containsExactly("2|" + bad + "|p");
  }

  @Test
  void cutArrayBlocks() {
    project.contract("t", "from: {files: 'inbox/*'}");
    project.write("inbox/t.json", "[{\"id\":1},\n");
    project.run(1).says("line 2", "cut short");
    assertThat(project.releases()).isEmpty();
  }

  @Test
  void replayUnderMoreColumnsKeepsWhatJsonSaysOfItsNumbers() {
    String from = "from: {files: 'inbox/*.jsonl'}\n";
    project.contract("t", from + "columns: {n: int}");
    project.write("inbox/a.jsonl", "{\"n\":1.0E3}\n{\"n\":2}\n");
    project.run(0);
    project.contract("t", from + "columns: {n: int, note: text}");
    project.write("inbox/b.jsonl", "{\"n\":3,\"note\":\"x\"}\n");
    project.run(0);
    project.replay("t").exits(0);
    assertThat(project.rows("select n, note from t order by n"))
        .containsExactly("2|null", "3|x", "1000|null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zst", "zip"})
  void anArchiveIsKeptAsItWasDelivered(String extension) throws IOException {
    String csv = "id,amount\n1,10\n2,x\n3,30\n";
    byte[] bytes =
        switch (extension) {
          case "gz" -> gzip(csv);
          case "zst" -> Zstd.compress(csv.getBytes(UTF_8));
          default -> zip("a.csv", csv);
        };
    load("o.csv." + extension, bytes, 1);
    assertThat(project.ids()).containsExactly("1", "3");
    assertThat(project.rows("select line, raw from quarantine.orders")).containsExactly("3|2,x");
    assertThat(project.files("lake").values()).contains(Arrays.hashCode(bytes));
  }

  @Test
  void theQuarantineNamesTheEntryOfAZip() throws IOException {
    load("o.zip", zip("../b.csv", "amount;id\n\ny;4\n", "d/a.csv", "id,amount\n1,10\n2,x\n"), 2);
    assertThat(project.rows("select file, line, raw from quarantine.orders order by file"))
        .containsExactly("inbox/o.zip/../b.csv|3|y;4", "inbox/o.zip/d/a.csv|3|2,x");
  }

  @Test
  void recordsOfOneLineAreQuarantinedWithThatLine() {
    String json =
        """
        [
        {'id':1,'amount':1},{'id':2,'amount':'x'},{'id':3,'amount':'y'},
        {'id':4,'amount':'z'}]
        """;
    load("o.json", json.replace('\'', '"').getBytes(UTF_8), 3)
        .says("line 2: amount = 'y'", "line 3: amount = 'z'");
    assertThat(project.rows("select line, errors[1].value from quarantine.orders order by 2"))
        .containsExactly("2|x", "2|y", "3|z");
  }

  private CallResult<RunResult> load(String name, byte[] bytes, int maxInvalid) {
    project.contract(
        "orders",
        "from: {files: 'inbox/*'}\nmax_invalid: "
            + maxInvalid
            + "\ncolumns: {id: int, amount: int}");
    project.write("inbox/" + name, bytes);
    return project.run(0);
  }
}
