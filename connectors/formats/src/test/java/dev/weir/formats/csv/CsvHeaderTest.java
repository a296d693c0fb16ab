package dev.weir.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.input.ReadOptions;
import dev.weir.core.sql.Position;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvHeaderTest {
  @Test
  void expectedColumnsFindTheHeaderBelowFullWidthTitles() {
    String text = "Customer,ACME\nRegion,West\n\nCustomer,Paid On\nAnn,today\n";
    CsvReading reading = CsvReading.of(CsvReading.expecting("customer", "paid_on"), text);
    assertThat(reading.table()).isEqualTo("Customer/Paid On Ann/today");
    assertThat(reading.rows()).containsOnlyKeys(5L);
    assertThat(CsvReading.of(CsvReading.expecting("name"), "People\nname\nAnn\n").table())
        .isEqualTo("name Ann");
  }

  @Test
  void aValueThatEqualsAnExpectedNameIsNoHeader() {
    assertThat(
            CsvReading.of(CsvReading.expecting("status"), "id,kind\nx,y\nz,status\nv,w\n").table())
        .isEqualTo("id/kind x/y z/status v/w");
  }

  @Test
  void findsTheHeaderByWidth() {
    assertThat(CsvReading.of("Source,Bank\n\nland,2020,2021\nx,1,2\ny,3,4\n").table())
        .isEqualTo("land/2020/2021 x/1/2 y/3/4");
    assertThat(CsvReading.of("Details,,Values,\na,b,c,d\nx,y,1,2\n").table())
        .isEqualTo("a/b/c/d x/y/1/2");
    assertThat(CsvReading.of("Staff\nname,city\nAnn,Oslo\n").table())
        .isEqualTo("name/city Ann/Oslo");
    assertThat(CsvReading.of("#,name\n1,Ann\n").table()).isEqualTo("#/name 1/Ann");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a,b\n1,2,3\n4,5,6\n", "a,b\nx,y,z\nu,v,w\n", "a,b,c\n1,2\n3,4\n", "a,b\n1\n2\n"})
  void aHeaderOfAnotherWidthIsNoTitle(String text) {
    CsvReading reading = CsvReading.of(text);
    assertThat(reading.columns()).startsWith("a", "b");
    assertThat(reading.reasons()).containsOnlyKeys(2L, 3L);
  }

  @Test
  void namesUnnamedColumnsThatHaveValues() {
    assertThat(CsvReading.of(",a\nx,y\n").table()).isEqualTo("column 1/a x/y");
    assertThat(CsvReading.of("Column 2,,b\n1,2,3\n").columns())
        .containsExactly("Column 2", "column 2 (unnamed)", "b");
    CsvReading late = CsvReading.of("a,b,,\n" + "1,2,,\n".repeat(500) + "1,2,,x\n");
    assertThat(late.table()).startsWith("a/b/column 4 1/2/ ").endsWith(" 1/2/x");
  }

  @Test
  void refusesBadHeadersWithoutQuotingData() {
    assertThat(CsvReading.refusal(() -> CsvReading.of("id,ID\n1,2\n")))
        .contains("columns 1 and 2", "'ID'");
    assertThat(CsvReading.refusal(() -> CsvReading.of("secret,secret,5\nx,y,6\n")))
        .doesNotContain("secret");
    assertThat(CsvReading.refusal(() -> CsvReading.of("a,_Weir_x\n")))
        .contains("column 2", "_weir_");
    assertThat(CsvReading.refusal(() -> CsvReading.of("a,\"b\n1,2\n"))).contains("line 1", "quote");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF", "\n \n", ",,\n", "sep=;\n"})
  void refusesAnEmptyFile(String text) {
    assertThat(CsvReading.refusal(() -> CsvReading.of(text))).contains("f0.csv is empty");
  }

  @Test
  void aHeaderAloneHasNoRows() {
    assertThat(CsvReading.of("a;\"b\nc\"").table()).isEqualTo("a/b\nc");
  }

  @Test
  void limitsColumns() {
    String names =
        IntStream.range(0, 10_000).mapToObj(i -> "c" + i).collect(Collectors.joining(","));
    assertThat(CsvReading.of(names).columns()).hasSize(10_000);
    assertThat(CsvReading.refusal(() -> CsvReading.of(names + ",more"))).contains("10,001 columns");
  }

  @Test
  void matchesLaterFilesToTheFirst() {
    CsvReading reading =
        CsvReading.of(
            "id,paid_on,\n1,a,\n",
            "Title\nPaid On;ID\nb,c;2\nshort\n",
            "id,paid_on\n3,d",
            "id,paid_on,,\n4,e,,");
    assertThat(reading.table()).isEqualTo("id/paid_on 1/a 2/b,c 3/d 4/e");
    assertThat(reading.raw()).containsEntry(Position.of(1, 3), "b,c;2");
    assertThat(reading.reasons()).containsOnlyKeys(Position.of(1, 4));
    assertThat(CsvReading.of("p $,p %\n1,2\n", "p %,p $\n4,3\n").table())
        .isEqualTo("p $/p % 1/2 3/4");
  }

  @Test
  void filesWithOtherColumnsGiveTheirUnion() {
    CsvReading reading = CsvReading.of("a,b\n1,2\n", "c,A\n3,4\n", "a,b,c,\n5,6,7,8\n");
    assertThat(reading.table()).isEqualTo("a/b/c/column 4 1/2// 4//3/ 5/6/7/8");
    assertThat(
            reading.columns().stream().map(name -> "" + reading.shapes().get(name).filesWithout()))
        .containsExactly("{}", "{1}", "{0}", "{0, 1}");
  }

  @Test
  void namesThatTheContractKeepsApartStayApart() {
    ReadOptions options = CsvReading.expecting("id", "a_b", "ab");
    assertThat(CsvReading.of(options, "id,a_b\n1,2\n", "id,ab\n3,4\n").table())
        .isEqualTo("id/a_b/ab 1/2/ 3//4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,5\nid,n\n3,7\n",
        "1,5\n2,6\nid,n\n",
        "a,5\nb,6\nid,n\nx,7\n",
        "a,b\nc,d\ne,f\ng,h\nid,n\nx,y\n"
      })
  void rowsAboveTheHeaderAreNotLostAsTitles(String text) {
    assertThat(CsvReading.refusal(() -> CsvReading.of(CsvReading.expecting("id", "n"), text)))
        .contains("sorted");
    assertThat(
            CsvReading.of(CsvReading.expecting("id", "n"), text.replace("id,n", "\nid,n"))
                .columns())
        .containsExactly("id", "n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Rows,1\nid,n\nx,7\n", "2026-03-01,\nid,n\n1,7\n", "2025,2026\nid,n\n1,7\n"})
  void aTitleMayHaveNumbers(String text) {
    assertThat(CsvReading.of(CsvReading.expecting("id", "n"), text).rows()).containsOnlyKeys(3L);
  }
}
