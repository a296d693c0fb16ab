package dev.weir.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.core.ContractEdit;
import dev.weir.core.WeirException;
import dev.weir.core.input.ReadOptions;
import java.util.List;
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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "A1,5\nA2,7\n",
        "1,2,3\n4,5,6\n",
        "5,5\n",
        "east,2025\nwest,2025\n",
        "2026-03-01,rain\n2026-03-02,sun\n",
        "Ann,ann@example.org\nBob,bob@example.org\n",
        "Ann,red,yes\nBob,blue,yes\nCy,red,no\n",
        "A1,5\nA2,n/a\nA3,7\n",
        "A1,,5\nA2,x,7\nA3,y,8\n"
      })
  void aRecordNeverBecomesTheHeader(String text) {
    for (ReadOptions options : List.of(ReadOptions.NONE, CsvReading.expecting("sku", "units"))) {
      WeirException refusal =
          catchThrowableOfType(WeirException.class, () -> CsvReading.of(options, text));
      assertThat(refusal).hasMessageContaining("`header: false`").hasMessageNotContaining("A1");
      assertThat(refusal.edits()).extracting(ContractEdit::value).containsExactly(false);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "land,2024,2025\nx,1,2\n",
        ",0,1\n0,5,6\n",
        "0,1\n5,6\n",
        "age,10,20,30\n1,5,6,7\n",
        "land,1/22/20\nx,5\n",
        "id,7\n1,5\n",
        "Q1,Q2\nA1,B2\n",
        "name,city\nAnn,Oslo\n"
      })
  void aHeaderMayHaveNumbers(String text) {
    assertThat(CsvReading.of(text).rows()).containsOnlyKeys(2L);
  }

  @Test
  void aHeaderThatLooksLikeARecordCanBeDeclared() {
    assertThat(
            CsvReading.of(CsvReading.with(ReadOptions.NONE, "header", "true"), "x,17\ny,5\n")
                .table())
        .isEqualTo("x/17 y/5");
  }
}
