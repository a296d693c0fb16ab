package dev.weir.core.diff;

import static dev.weir.analysis.DataFolder.SESSION;
import static dev.weir.core.diff.DiffOptions.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.analysis.DataFolder;
import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.input.InputHints;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffInputTest {
  private DataFolder files;

  @BeforeEach
  void start(@TempDir Path folder) {
    files = new DataFolder(folder);
  }

  private static String diff(String first, String second) {
    return diff(first, second, DEFAULT);
  }

  private static String diff(String first, String second, DiffOptions options) {
    Difference difference =
        DiffInput.compare(SESSION, input(first), input(second), options, note -> {});
    return DiffLines.of(difference).stream()
        .map(DiffLines.Line::text)
        .collect(Collectors.joining("\n"));
  }

  private static DiffInput input(String file) {
    return DiffInput.files(SESSION, file, InputHints.NONE, UnaryOperator.identity());
  }

  @Test
  void floatNoiseLateInAColumnChangesOnlyItsRow() {
    String early = "amount\n" + "1.25\n".repeat(3_000) + "123456789.75\n";

    assertThat(
            diff(
                files.write("a.csv", early + "0.30\n"),
                files.write("b.csv", early + "0.30000000000000004\n")))
        .startsWith("Different: ")
        .contains("0.30000000000000004");
    assertThat(
            diff(
                files.write("a.csv", early + "0.30\n"),
                files.write("b.csv", early + "0.30000000000000000\n")))
        .startsWith("Same: ");
  }

  @Test
  void anExportEqualsItsSourceInEveryColumn() {
    String query =
        """
        SELECT i::INT AS id, (i + 10000)::TEXT AS zip, ['1.50', '2.0'][1 + i % 2] AS version, i / 7 AS share, (i / 3)::FLOAT AS rough,
          (i * 1.25)::DECIMAL(9,2) AS amount, i % 2 = 0 AS even, DATE '2026-01-01' + i::INT AS day, ['', NULL, 'a,"b"'][1 + i % 3] AS note,
          TIMESTAMPTZ '2026-01-01 10:00:00.5Z' AS moment, NULL::INT AS nothing, [i, 2] AS pair, {'a': i} AS inner_part,
          md5(i::TEXT)::UUID AS token, [1e-20, 'nan'::DOUBLE, 1e300][1 + i % 3] AS wild
        FROM range(30) t(i)\
        """;
    String parquet = files.copy(query, "a.parquet");

    assertThat(diff(files.copy(query + " ORDER BY i DESC", "a.csv"), parquet))
        .startsWith("Same: ")
        .contains("Same: ", "30 rows");
    assertThat(
            diff(
                parquet,
                files.copy("SELECT * EXCLUDE (wild) FROM (" + query + ")", "a.jsonl"),
                DEFAULT.ignoring("wild")))
        .startsWith("Same: ");
    assertThat(
            diff(
                parquet,
                files.copy(query.replace("'1.50'", "'1.5'"), "b.csv"),
                DEFAULT.byKey("id")))
        .startsWith("Different: ")
        .contains("version in 15 rows", "\"1.50\" -> \"1.5\"");
    assertThat(diff(parquet, files.copy(query.replace("i::INT AS id", "i AS id"), "b.parquet")))
        .startsWith("Different: ")
        .contains("~ id int -> id bigint", "30 the same");
  }

  @Test
  void orderCountsOnlyWhenAsked() {
    String first = files.write("a.csv", "v\n1\n2\n3\n");
    String second = files.write("b.jsonl", "{\"v\": 1}\n{\"v\": 3}\n{\"v\": 2}\n");

    assertThat(
            diff(
                files.write("c.csv", "v,w\n1,1\n\n2,2\n"),
                files.write("d.csv", "v,w\n1,1\n2,2\n"),
                DEFAULT.inOrder()))
        .startsWith("Same: ");
    assertThat(diff(first, second)).startsWith("Same: ");
    assertThat(diff(first, second, DEFAULT.inOrder()))
        .startsWith("Different: ")
        .contains("(row)=2: v 2 -> 3");
  }

  @Test
  void sidesMayShareNoColumnOrHaveNoRows() {
    String good = files.write("a.csv", "id,v\n1,2\n");
    assertThat(diff(good, files.write("c.csv", "x,y\n1,2\n")))
        .startsWith("Different: ")
        .contains("- id bigint", "+ y bigint", "0 the same");
    assertThat(diff(good, files.write("d.csv", "id,v\n")))
        .startsWith("Different: ")
        .contains("1 removed");
  }

  @Test
  void mistakesAreNeitherSameNorDifferent() {
    String good = files.write("a.csv", "id,v\n1,2\n");
    assertThatThrownBy(() -> diff(good, good, DEFAULT.byKey("idd")))
        .isInstanceOfSatisfying(
            WeirException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.INVALID))
        .hasMessageContaining("Did you mean 'id'?");
    assertThatThrownBy(() -> diff(good, files.write("b.csv", "id,v\n1,2\n3,4,5\n")))
        .isInstanceOfSatisfying(
            WeirException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.COULD_NOT_RUN))
        .hasMessageContaining("1 malformed record, at line 3");
  }
}
