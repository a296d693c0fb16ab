package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.ReadOptions;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvDialectTest {
  private static final Charset WINDOWS_1251 = Charset.forName("windows-1251");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name\n1,Ann\n2,Bob\n",
        "id;name\r\n1;Ann\r\n2;Bob",
        "id\tname\r1\tAnn\r2\tBob\r",
        "id|name\n1|Ann\r\n2|Bob\r\u001a",
        "id,name\r\r\n1,Ann\r\r\n2,Bob\u001a",
        "\uFEFF\"id\",\"name\"\n\"1\",\"Ann\"\n\"2\",\"Bob\"",
        "sep=:\nid:name\n1:Ann\n2:Bob\n",
        "\"sep=;\";\nid;name\n1;Ann\n2;Bob\n",
        "id, name\n1, Ann\n2, \"Bob\"\n",
        "id | name\n1  | Ann  \n2  |   Bob\n",
        "id ,name \n1, \"Ann\" \n \"2\" ,Bob\n",
        "id,name,\n1,Ann,\n2,Bob,\n",
        "id,name,,\n1,Ann\n2,Bob,\"\"\n",
        "id,name\n1,Ann,\n2,Bob,,\"\", \n",
        ",id,name\n,1,Ann\n,2,Bob\n",
        "\n\nid,name\n\n1,Ann\n,\n  \n\"\",\"\"\n2,Bob\n,,,\n",
        "Sales\n\nid,name\n1,Ann\n2,Bob\n",
        "Sales,\n,\nid,name\n1,Ann\n2,Bob\n",
        "Sales, May\nid;name\n1;Ann\n2;Bob\n",
        "Sales, May\nid,name\n1,Ann\n2,Bob\n",
        "\"Sales\" by day\nid,name\n1,Ann\n2,Bob\n",
        "# Exported: 2024-01-01, 10:00\n# Source: shop\nid,name\n1,Ann\n2,Bob\n"
      })
  void readsAsTheCleanFile(String text) {
    for (ReadOptions options :
        List.of(ReadOptions.NONE, CsvReading.expecting("Name"), CsvReading.expecting("other"))) {
      CsvReading reading = CsvReading.of(options, text);
      assertThat(reading.table()).isEqualTo("id/name 1/Ann 2/Bob");
      assertThat(reading.reasons()).isEmpty();
      assertThat(reading.progress()).isEqualTo(1);
    }
  }

  @Test
  void keepsSpacesThatAreNotTheFilesStyle() {
    assertThat(CsvReading.of("a,b\n1, x \n").table()).isEqualTo("a/b 1/ x ");
    assertThat(CsvReading.of("a, b\n1,  x\n").table()).isEqualTo("a/b 1/ x");
  }

  @Test
  void isNotMisledBySeparatorsInValues() {
    assertThat(CsvReading.of("a;b\n1,5;2,5\n3,5;4,5\n").table()).isEqualTo("a/b 1,5/2,5 3,5/4,5");
    assertThat(CsvReading.of("a;b, kg\nx;1,5\n").table()).isEqualTo("a/b, kg x/1,5");
    assertThat(CsvReading.of("a;\"b,c\"\nx;\"y,z\"\n").table()).isEqualTo("a/b,c x/y,z");
    assertThat(CsvReading.of("a,b\nx,p|q|r\ny,s|t|u\n").table()).isEqualTo("a/b x/p|q|r y/s|t|u");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "amount\n1,5\n2,5",
        "name\nDoe, Jane\nRoe, Jim",
        "tags\na;b\nc\nd;e\nf",
        "name\nAnn\nBob\nDoe,J",
        "Amount, EUR\n5\n6"
      })
  void readsOneColumn(String text) {
    assertThat(CsvReading.of(text).table()).isEqualTo(text.replace('\n', ' '));
  }

  @Test
  void anEmptyLineInOneColumnIsANull() {
    CsvReading reading = CsvReading.of("a\n1\n\n2\n\"\"\n\n\n");
    assertThat(reading.rows().keySet()).containsExactly(2L, 3L, 4L, 5L);
    assertThat(reading.table()).isEqualTo("a 1  2 ");
    assertThat(reading.notes()).containsExactly("2 blank lines skipped");
  }

  @Test
  void anAmbiguousSeparatorNeedsTheOption() {
    String text = "a,b;c\nx,y;z\n";
    assertThat(CsvReading.refusal(() -> CsvReading.of(text))).contains("f0.csv", "`delimiter`");
    assertThat(CsvReading.of(delimitedBy(';'), text).table()).isEqualTo("a,b/c x,y/z");
  }

  @Test
  void takesAnyCharacterAsTheDeclaredSeparator() {
    assertThat(CsvReading.of(delimitedBy('§'), "a§b\n1,5§\"©§\"\n©§x").table())
        .isEqualTo("a/b 1,5/©§ ©/x");
    assertThat(CsvReading.of(delimitedBy(' '), "a b c\n1,5  \"x y\"\n").table())
        .isEqualTo("a/b/c 1,5//x y");
    assertThat(CsvReading.of(delimitedBy(';'), "sep=,\na;b\n1;2").table()).isEqualTo("a/b 1/2");
    assertThatThrownBy(() -> CsvReading.of(delimitedBy('"'), "a"))
        .hasMessageContaining("`delimiter`");
  }

  @Test
  void notesWhatIsNotPlain() {
    assertThat(CsvReading.of("a,b\n1,2\n").notes()).isEmpty();
    assertThat(decode("Отчёт\n\nа;б\n1;2\n;\n", WINDOWS_1251, WINDOWS_1251).notes())
        .containsExactly(
            "separator ';'",
            "encoding windows-1251",
            "1 title line skipped",
            "2 blank lines skipped");
  }

  @Test
  void aByteOrderMarkWinsOverTheOption() {
    for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      assertThat(decode("\uFEFFимя,n\nЯ😀,1\n", charset, WINDOWS_1251).table())
          .isEqualTo("имя/n Я😀/1");
    }
  }

  @Test
  void refusesBytesThatDoNotDecode() {
    String text = "a,b\n" + "1,x\n".repeat(100_000) + "2,\"x\nтайна\"\n";
    assertThat(CsvReading.refusal(() -> decode(text, WINDOWS_1251, null)))
        .contains("f0.csv, line 100003", "`encoding`", "windows-1251");
    assertThat(CsvReading.refusal(() -> decode("a,b\n1,2\n3,И\n", UTF_8, WINDOWS_1251)))
        .contains("line 3", "not windows-1251");
  }

  @Test
  void refusesUtf16WithoutAMarkUnlessDeclared() {
    assertThat(CsvReading.refusal(() -> decode("a,b\n1,2\n", UTF_16LE, null)))
        .contains("f0.csv, line 1", "`encoding`");
    assertThat(decode("a,b\n1,2\n", UTF_16LE, UTF_16LE).table()).isEqualTo("a/b 1/2");
  }

  private static ReadOptions delimitedBy(char delimiter) {
    return new ReadOptions(
        delimiter, null, ExpectedColumns.NONE, null, null, null, ReadOptions.NONE.layout());
  }

  private static CsvReading decode(String text, Charset actual, Charset declared) {
    return CsvReading.of(
        new ReadOptions(
            null, declared, ExpectedColumns.NONE, null, null, null, ReadOptions.NONE.layout()),
        List.of(text.getBytes(actual)));
  }
}
