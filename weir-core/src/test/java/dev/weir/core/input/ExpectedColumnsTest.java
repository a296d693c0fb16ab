package dev.weir.core.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectedColumnsTest {
  @ParameterizedTest
  @CsvSource({
    "power (mW), Power (MW), false",
    "size (MB), Size [Mb], false",
    "rate (Mbps), RATE (MBps), false",
    "power (MW), Power [MW], true",
    "power_mw, Power (MW), true",
    "power (MW), power (mw), true",
    "size (kB), Size (KB), true",
    "weight (Kg), WEIGHT (KG), true"
  })
  void caseCountsOnlyWhereItTellsUnitsApart(String column, String header, boolean matches) {
    assertThat(ExpectedColumns.named(List.of(column)).find(header).isPresent()).isEqualTo(matches);
  }
}
