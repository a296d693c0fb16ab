package dev.weir.formats.keyed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.formats.fixture.LoadedFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * No record of a document is passed over. In the documents, #1 stands for the fields of record 1.
 */
class RecordFindingTest {
  private static final EngineSession SESSION = EngineSettings.DEFAULT.open(Scratch::temporary);

  @AfterAll
  static void close() {
    SESSION.close();
  }

  private static LoadedFile load(String record, String document) {
    boolean isXml = document.startsWith("<");
    String text =
        isXml
            ? document.replaceAll("#(\\d)", "<id>$1</id><qty>5</qty><amount>7</amount>")
            : document.replaceAll("#(\\d)", "'id':$1,'qty':5,'amount':7").replace('\'', '"');
    String from = record == null ? "" : "from: {files: x, record: '" + record + "'}\n";
    return LoadedFile.of(
        SESSION,
        isXml ? "t.xml" : "t.json",
        from + "extra_columns: ignore\ncolumns: {id: int, qty: int, amount: int}",
        text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {#1,'lines':[{'sku':'a','qty':1}]}                               |     | 1
          {#1,'lines':[]}                                                  |     | 1
          {'id':'batch','total':{'qty':10,'amount':14},'rows':[{#1},{#2}]} |     | 1 2
          {#1,'lines':[{#8},{#9}]}                                         | $   | 1
          {'rows':[{#1}],'Rows':[{#2}]}                                    | rows | 1 2
          <r><order>#1</order><Order>#2</Order><ORDER>#3</ORDER></r>       |     | 1 2 3
          <r><order>#1</order><Order>#2</Order></r>                        | order | 1 2
          <r><order>#1</order><rush>#2</rush></r>                          | r.* | 1 2
          <r><order>#1</order><refund>#2</refund></r>                      | order | 1
          <r><head><id>x</id><at>y</at></head><o>#1</o><o>#2</o><sum><qty>1</qty><amount>2</amount></sum></r> | | 1 2
          <orders><order>#1<line>#8</line><line>#9</line></order></orders> |     | 1
          """)
  void findsEveryRecord(String document, String record, String ids) {
    assertThat(load(record, document).rows())
        .map(row -> row.split("\\|", -1)[1])
        .containsExactly(ids.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {#1,'lines':[{#8},{#9}]}                                       | lines, $
          {'id':1,'amount':7,'lines':[{#8}]}                             | lines, $
          {'order':{#1,'lines':[{#8},{#9}]}}                             | order.lines, order
          {'order':{#1,'lines':[{'sku':'a'}]}}                           | order.lines, order
          {'rows':[{#1}],'last':{#2}}                                    | rows, last
          {'rows':[],'row':{#2}}                                         | rows, row
          {'rows':[{#1}],'more':[[{#2}]]}                                | rows, more
          <r><order>#1</order><order>#2</order><rush>#3</rush></r>       | r.order, r.rush
          <r><o>#1</o><o>#2</o><rush><id>3</id><qty>1</qty></rush></r>   | r.o, r.rush
          <r><o><qty>1</qty><id>1</id><amount>1</amount></o><o>#2</o><rush><id>3</id><amount>1</amount></rush></r> | r.o, r.rush
          <r><o>#1</o><o>#2</o><old><o><amount>3</amount></o></old></r>  | r.o, r.old.o
          <orders><order>#1</order><late><order>#2</order></late></orders> | orders.late.order
          <order>#1<line>#8</line><line>#9</line></order>                | order.line, order
          """)
  void refusesADocumentWithRecordsInTwoPlaces(String document, String places) {
    assertThatThrownBy(() -> load(null, document)).hasMessageContainingAll(places, "`record`");
  }

  @Test
  void refusesAnElementThatCouldBeARecordWithoutItsNulls() {
    String full = "<o><id>1</id><a>1</a><b>1</b><c>1</c><d>1</d></o>";
    String document = "<r>" + full + full + "<rush><id>3</id><c>1</c></rush></r>";
    String contract = "columns: {id: int, a: int, b: int, c: int, d: int}";
    assertThatThrownBy(() -> LoadedFile.of(SESSION, "t.xml", contract, document))
        .hasMessageContaining("r.o, r.rush");
  }
}
