package dev.weir.core.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableFoldersTest {
  @TempDir Path root;

  private void write(String... names) throws IOException {
    for (String name : names) {
      Files.createDirectories(root.resolve(name).getParent());
      Files.writeString(root.resolve(name), "x");
    }
  }

  private List<String> find(String pattern) {
    return Lists.map(new FilePattern(pattern).find(root, null), DataFile::name);
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/00000000000000000000.json, a Delta Lake table",
    ".hoodie/hoodie.properties, a Hudi table",
    "metadata/v3.metadata.json, an Iceberg table",
    "metadata/00001-4ad2c1f0-58a1-4f6e-9d55-0c1d2e3f4a5b.gz.metadata.json, an Iceberg table"
  })
  void everyWayIntoATableIsRefused(String log, String format) throws IOException {
    write("in/t/" + log, "in/t/data/day=1/a.parquet", "in/t/notes.csv", "in/plain/b.parquet");
    Files.createSymbolicLink(root.resolve("link"), root.resolve("in/t/data/day=1"));

    for (String pattern :
        List.of(
            "in/t",
            "in/**/*.parquet",
            "in/t/data/day=1/*.parquet",
            "in/t/data/day=1/a.parquet",
            "link/*")) {
      assertThatThrownBy(() -> find(pattern))
          .isInstanceOfSatisfying(
              WeirException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.DATA_FAILED))
          .hasMessageContaining("belongs to " + format);
    }
    assertThat(find("in/plain")).containsExactly("in/plain/b.parquet");
    assertThat(find("in/**/*.csv")).containsExactly("in/t/notes.csv");
  }

  @Test
  void aLogIsNoDataEither() throws IOException {
    write("t/_delta_log/00000000000000000000.json");

    assertThatThrownBy(() -> find("**/*.json")).hasMessageContaining("Delta Lake");
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders.metadata.json", "2026-03-01.metadata.json", "v1.json", "m.avro"})
  void aPlainFolderMayBeCalledMetadata(String name) throws IOException {
    write("in/metadata/" + name, "in/data/a.parquet");

    assertThat(find("in")).hasSize(2);
  }

  @Test
  void eachTableIsReportedOnceAndOtherFilesAreKept() throws IOException {
    write("t/_delta_log/0.json", "t/a.parquet", "t/b.parquet", "c.parquet");
    List<String> refusals = new ArrayList<>();

    List<DataFile> plain =
        TableFolders.plainAmong(new FilePattern("**").list(root, null), refusals::add);

    assertThat(plain).extracting(DataFile::name).containsExactly("c.parquet");
    assertThat(refusals).singleElement().asString().contains("Delta Lake");
  }
}
