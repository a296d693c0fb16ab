package dev.weir.core.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilePatternTest {
  @TempDir Path root;

  @BeforeEach
  void deliver() throws IOException {
    for (String name :
        List.of(
            "in/1/orders.csv",
            "in/2/ORDERS.CSV",
            "in/2/.orders.csv",
            "in/2/orders.csv.part",
            "in/2/_SUCCESS",
            "in/.3/orders.csv",
            "in/orders.csv",
            "in/g[1].csv",
            "lake/raw/orders.csv")) {
      Files.createDirectories(root.resolve(name).getParent());
      Files.createFile(root.resolve(name));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          in/*/orders.csv   | in/1/orders.csv in/2/ORDERS.CSV
          ./in/{1,2}/*      | in/1/orders.csv in/2/ORDERS.CSV
          **/orders.csv     | in/1/orders.csv in/2/ORDERS.CSV in/orders.csv
          in/2              | in/2/ORDERS.CSV
          in/g[1].csv       | in/g[1].csv
          out/*.csv         | ''
          in/{n}/{a}{b}.csv | in/1/orders.csv in/2/ORDERS.CSV
          in/{a}{b}.csv     | in/g[1].csv in/orders.csv
          """)
  void findsFinishedFilesOutsideTheLake(String pattern, String names) {
    assertThat(
            new FilePattern(pattern)
                .find(root, root.resolve("lake")).stream()
                    .map(DataFile::name)
                    .collect(Collectors.joining(" ")))
        .isEqualTo(names);
    assertThat(names.split(" "))
        .filteredOn(name -> !name.isEmpty())
        .allMatch(new FilePattern(pattern)::matches);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a/./b//c/", "../a/../../b", "/a/../b", ".", "a/*/../*.csv"})
  void namesAreNormalAsPathsAre(String name) {
    assertThat(FileNames.normal(name)).isEqualTo(Path.of(name).normalize().toString());
  }

  /** As a wildcard is on Windows. */
  @Test
  void aPatternNeedNotBeAPath() {
    FilePattern pattern = new FilePattern("in/[1\0]/orders.csv");
    assertThat(pattern.find(root, null))
        .extracting(DataFile::name)
        .containsExactly("in/1/orders.csv");
    assertThat(pattern.matches("in/1/orders.csv")).isTrue();
    assertThat(pattern.variablePart("in/1/orders.csv")).isEqualTo("1");
    assertThat(PipedInput.isPipe(pattern.toString())).isFalse();
  }

  @Test
  void tablesOfOneDropShareWhatTheWildcardsMatched() {
    assertThat(new FilePattern("in/*/orders.csv").variablePart("in/2026-01-02/orders.csv"))
        .isEqualTo("2026-01-02");
    assertThat(new FilePattern("./lines_*.csv").variablePart("lines_2026-01-02.csv"))
        .isEqualTo("2026-01-02");
  }
}
