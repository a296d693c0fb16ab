package dev.weir.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.core.check.Tables;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.gate.FileCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SparkSuggestedEditsTest {
  private static final String CONTRACT =
      """
      from: {files: 'r_*.csv'}
      columns: {day: date, id: int, lat: double, seen: timestamp, price: 'decimal(8,2)'}
      """;

  @Test
  void suggestsWhatDuckDbDoes(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("r_01-23-2020.csv");
    Files.writeString(file, "id,Latitude,seen,price\n1,N/A,1/23/20 17:00,$1.255\n2,1.5,,$0\n");
    Contract contract = ContractReader.read("r", YamlParser.parse(CONTRACT, "r.yml"), CONTRACT);

    try (EngineSession spark = LocalSpark.session();
        EngineSession duckDb = EngineSettings.DEFAULT.open(Scratch::temporary)) {
      assertThat(FileCheck.run(spark, file.toString(), contract, Tables.NONE).suggestedYaml())
          .contains("[Latitude]", "M/d/yy HH:mm", "decimal(9,3)", "r_{day}.csv")
          .isEqualTo(FileCheck.run(duckDb, file.toString(), contract, Tables.NONE).suggestedYaml());
    }
  }
}
