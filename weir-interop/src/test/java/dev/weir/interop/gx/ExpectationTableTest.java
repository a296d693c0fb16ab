package dev.weir.interop.gx;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ExpectationTableTest {
  @Test
  void manualListsEachExpectationWithItsCheck() throws IOException {
    String table =
        ExpectationTable.all().stream()
            .map(row -> "| `" + row.expectation + "` | `" + row.check + "` |\n")
            .collect(Collectors.joining("", "| Expectation | Check |\n|---|---|\n", "\n"));
    assertThat(Files.readString(Path.of("../docs/gx.md"))).contains(table);
  }
}
