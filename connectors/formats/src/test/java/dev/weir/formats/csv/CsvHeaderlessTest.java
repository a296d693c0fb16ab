package dev.weir.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.input.ReadOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvHeaderlessTest {
  private static final ReadOptions BY_PLACE =
      CsvReading.with(CsvReading.expecting("sku", "units"), "header", "false");

  @ParameterizedTest
  @ValueSource(strings = {"A1,5\nA2,7\n", "A1|5|\nA2|7|\n", "sep=;\nA1;5\n\nA2;7", "A1, 5\nA2, 7"})
  void fieldsAreTheContractsColumns(String text) {
    assertThat(CsvReading.of(BY_PLACE, text).table()).isEqualTo("sku/units A1/5 A2/7");
  }

  @Test
  void aFileHasAsManyColumnsAsItsLinesHaveFields() {
    assertThat(CsvReading.of(BY_PLACE, "A1\nA2\n").table()).isEqualTo("sku A1 A2");
    assertThat(CsvReading.of(BY_PLACE, "A1,5,x\n").table()).isEqualTo("sku/units/column 3 A1/5/x");
    assertThat(CsvReading.of(BY_PLACE, "A1\nA2,7\nA3,8\n").reasons()).containsOnlyKeys(1L);
    assertThat(CsvReading.of(BY_PLACE, "").table()).isEqualTo("sku/units");
  }

  @Test
  void withoutAContractColumnsAreNumbered() {
    assertThat(
            CsvReading.of(CsvReading.with(ReadOptions.NONE, "header", "false"), "a,a\nb,\n")
                .table())
        .isEqualTo("column 1/column 2 a/a b/");
  }

  @Test
  void aFileThatHasItsHeaderAfterAllIsReadByIt() {
    assertThat(CsvReading.of(BY_PLACE, "A1,5\n", "Stock\n\nUnits,SKU\n7,A2\n").table())
        .isEqualTo("sku/units A1/5 A2/7");
  }

  @Test
  void skipRowsCountsFromTheHeaderOrElseFromTheTop() {
    CsvReading headed =
        CsvReading.of(
            CsvReading.with(ReadOptions.NONE, "skip_rows", "2"),
            "Title\na,b\n\"x\ny\",kg\n\n1,2\n");
    assertThat(headed.table()).isEqualTo("a/b 1/2");
    assertThat(headed.notes()).contains("2 lines skipped by skip_rows");
    assertThat(
            CsvReading.of(
                    CsvReading.with(BY_PLACE, "skip_rows", "2"), "Stock; May\nArt,Qty\nA1,5\n")
                .table())
        .isEqualTo("sku/units A1/5");
  }
}
