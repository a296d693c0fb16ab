package dev.weir.formats.xml;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.formats.fixture.LoadedFile;
import java.nio.charset.Charset;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XmlFormatTest {
  private static final EngineSession SESSION = EngineSettings.DEFAULT.open(Scratch::temporary);

  @AfterAll
  static void close() {
    SESSION.close();
  }

  private static LoadedFile load(String contract, String text) {
    return LoadedFile.of(SESSION, "t.xml", contract, text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<r><o a='1'/><o a='2'/></r>",
        "<?xml version='1.0'?><r><o><a>1</a></o><!-- x --><o><a><![CDATA[2]]></a></o></r>",
        "<r xmlns='urn:a' xmlns:b='urn:b'><b:o b:a='1'/><o><b:a>&#50;</b:a></o></r>",
        "<r><head><n>2</n></head><body><o a='1'/><o a='2'/></body></r>",
        "<r><a>1</a><a>2</a></r>"
      })
  void everyLayoutGivesTheSameRows(String text) {
    LoadedFile loaded = load("", text);
    assertThat(loaded.types()).isEqualTo("a bigint");
    assertThat(loaded.rows()).map(row -> row.substring(2)).containsExactly("1", "2");
  }

  @Test
  void loneRecordIsNotTakenForAnEnvelope() {
    String order = "<order><id>1</id><line n='1'/><line n='2'/></order>";
    assertThat(load("", "<orders>" + order + "</orders>").types()).startsWith("id bigint");
    String unclear = "<export>" + order + "</export>";
    assertThatThrownBy(() -> load("", unclear))
        .hasMessageContainingAll("export.order.line", "`record`");
    assertThat(load("columns: {id: int, line: text}", unclear).rows()).hasSize(1);
    assertThat(load("from: {files: x, record: line}", unclear).rows()).hasSize(2);
    assertThatThrownBy(() -> load("from: {files: x, record: row}", unclear))
        .hasMessageContaining("found no element 'row'");
  }

  @Test
  void emptyRootHasNoRecords() {
    assertThat(load("columns: {a: int}", "<r/>").rows()).isEmpty();
    assertThat(load("columns: {a: int}", "<r n='0'><os/></r>").batch().delivered()).isZero();
    assertThat(load("columns: {a: int}", "<o a='5'/>").rows()).containsExactly("1|5");
    assertThat(load("from: {files: x, record: o}\ncolumns: {a: int}", "<r/>").rows()).isEmpty();
  }

  @Test
  void repeatedElementsAreListsAndNestedOnesStructs() {
    LoadedFile loaded =
        load(
            "",
            """
            <r>
            <o><t>a</t><t>b</t><p c="EUR">1.10</p><at><zip>007</zip></at></o>
            <o><t>c</t><p>2</p><at/></o>
            </r>
            """);
    assertThat(loaded.types())
        .isEqualTo("t list<text>, p struct<c text, text decimal(18,2)>, at struct<zip text>");
    assertThat(loaded.rows())
        .containsExactly(
            "2|[a, b]|{'c': EUR, 'text': 1.10}|{'zip': 007}",
            "3|[c]|{'c': NULL, 'text': 2.00}|null");
  }

  @Test
  void declaredListTakesItsWrapperAndKeepsRawText() {
    String bad = "<o id='é'>\n<items><i><p>1.005</p></i><i/></items></o>";
    LoadedFile loaded =
        load(
            "columns: {id: text, items: 'list<struct<p decimal(8,2)>>'}",
            "<r>\n<o id='é'><items><i><p>1.5</p></i></items></o>\n  " + bad + "\n</r>");
    assertThat(loaded.rows()).containsExactly("2|é|[{'p': 1.50}]");
    assertThat(loaded.rejected()).containsExactly("3|" + bad);
  }

  @Test
  void rawTextIsRightAfterManyBuffers() {
    String filler = "<o><a>1</a><b>" + "é".repeat(50) + "</b></o>\r\n";
    LoadedFile loaded =
        load("columns: {a: int, b: text}", "<r>" + filler.repeat(50_000) + "<o a='x'/></r>");
    assertThat(loaded.rejected()).containsExactly("50001|<o a='x'/>");
  }

  @Test
  void declarationGivesTheEncoding() {
    String text = "<?xml version='1.0' encoding='windows-1251'?>\n<r><o имя='Щука'/></r>";
    for (Charset charset : new Charset[] {Charset.forName("windows-1251"), UTF_16}) {
      assertThat(LoadedFile.of(SESSION, "t.xml", "", text.getBytes(charset)).rows())
          .containsExactly("2|Щука");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<r><o a='1'/>\n<o a='2'/>",
        "<r><o a='1'/>\n<o></r>",
        "<r>\n<o a='&x;'/></r>",
        "<r>\n<o>&x;</o></r>",
        "<r/>\n<r/>",
        "\n<!DOCTYPE r [<!ENTITY x 'y'>]><r><o>&x;</o></r>",
        "\n<!DOCTYPE r SYSTEM 'absent.dtd'><r/>"
      })
  void brokenDocumentOrDtdIsRefusedWithItsLine(String text) {
    assertThatThrownBy(() -> load("", text))
        .isInstanceOf(WeirException.class)
        .hasMessageStartingWith("t.xml, line 2: the ");
  }

  @Test
  void limitsAreRefused() {
    assertThatThrownBy(() -> load("", "<a>".repeat(1000))).hasMessageContaining("limit of 100");
    assertThatThrownBy(() -> load("", "<r><o a='" + "x".repeat(3 << 20) + "'/></r>"))
        .hasMessageContaining("2 MiB");
  }
}
