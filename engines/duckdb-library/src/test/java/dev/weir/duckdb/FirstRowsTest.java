package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.input.DataFile;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The first rows of a later file are a shortcut too, and never have the last word. */
class FirstRowsTest {
  @ParameterizedTest
  @CsvSource({"7, 8, bigint", "7, x, text", "x, 7, text", "7, 0.5, 'decimal(18,1)'"})
  void allRowsTypeTheColumnThatALaterFileBrings(String usual, String last, String type) {
    try (EngineFixture session = new EngineFixture()) {
      Path one = session.save("a.csv", "id\n" + "1\n".repeat(2_500));
      Path two =
          session.save(
              "b.csv", "id,v\n" + ("2," + usual + "\n").repeat(2_500) + "3," + last + "\n");
      Contract contract = CsvCheckFixture.read("columns:\n  id: int\n  v: {optional: true}");
      Batch batch =
          new BatchReader(session.work, contract)
              .read(List.of(new DataFile(one, "a.csv"), new DataFile(two, "b.csv")));
      assertThat(batch.data().column("v").type()).hasToString(type);
      assertThat(batch.invalid()).isZero();
      assertThat(session.work.engine().count(batch.data().rows())).isEqualTo(5_001);
    }
  }
}
