package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.formats.fixture.LoadedFile;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files are written with ' for " and ~ for a line end. */
class JsonFormatTest {
  private static final EngineSession SESSION = EngineSettings.DEFAULT.open(Scratch::temporary);

  @AfterAll
  static void close() {
    SESSION.close();
  }

  private static LoadedFile load(String name, String contract, String text) {
    return LoadedFile.of(SESSION, name, contract, text.replace('\'', '"').replace('~', '\n'));
  }

  private static LoadedFile column(String type, String... values) {
    return load(
        "t.jsonl",
        type.isEmpty() ? "" : "columns: {v: '" + type + "'}",
        Arrays.stream(values).map(value -> "{'v':" + value + "}~").collect(Collectors.joining()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'a':1},{'a':2}]",
        "[{'a':1},~{'a':2}~]",
        "{'a':1}~{'a':2}",
        "{'a':1}\r\r\n{'A':2}\r\n\r\n",
        "{'a':1}{'a':2}",
        "{'n':2,'tags':[1],'data':{'rows':[{'a':1},{'a':2}]},'next':null}"
      })
  void everyLayoutGivesTheSameRows(String text) {
    assertThat(load("t.json", "", text).rows())
        .map(row -> row.substring(2))
        .containsExactly("1", "2");
  }

  @Test
  void envelopeIsNamedOrAskedAbout() {
    assertThat(load("t.json", "", "{'d':[{'a':1}]}").batch().notes()).contains("records at d");
    String two = "{'x':{'d':[{'a':1}]},'e':[{'a':2}]}";
    assertThatThrownBy(() -> load("t.json", "", two)).hasMessageContainingAll("x.d", "`record`");
    assertThat(load("t.json", "from: {files: x, record: x.d}", two).rows()).containsExactly("1|1");
    assertThat(load("t.json", "from: {files: x, record: $}", two).types()).startsWith("x struct");
    assertThatThrownBy(() -> load("t.json", "from: {files: x, record: x.e}", two))
        .hasMessageContaining("found nothing at 'x.e'");
    assertThat(load("t.json", "columns: {id: int, d: text}", "{'id':7,'d':[{'a':1}]}").rows())
        .containsExactly("1|7|[{\"a\":1}]");
  }

  @Test
  void columnsAreTheUnionAndEmptyTextIsNotNull() {
    LoadedFile loaded =
        load("t.jsonl", "", "{}~{'a':''}~{'b':1.10,'a':'x\\n\\'é😀'}~{'a':null,'c':'12'}");
    assertThat(loaded.types()).isEqualTo("a text, b decimal(18,2), c text");
    assertThat(loaded.rows())
        .containsExactly(
            "1|null|null|null", "2||null|null", "3|x\n\"é😀|1.10|null", "4|null|null|12");
  }

  @Test
  void keyThatFirstComesAfterManyBuffersIsAColumn() {
    String filler = "{'a':'" + "x".repeat(100) + "'}~";
    LoadedFile loaded =
        load("t.jsonl", "columns: {a: text, b: int}", filler.repeat(60_000) + "{'b':1.5}~{'b':2}");
    assertThat(loaded.rejected()).containsExactly("60001|{\"b\":1.5}");
    assertThat(SESSION.engine().count(loaded.batch().data().rows())).isEqualTo(60_001);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[]", "{'data':[],'count':0}"})
  void withNoRecordsNoColumnIsMissing(String text) {
    LoadedFile loaded = load("t.json", "columns: {a: int, b: 'list<int>'}", text);
    assertThat(loaded.types()).isEqualTo("a int, b list<int>");
    assertThat(loaded.rows()).isEmpty();
    assertThat(loaded.batch().findings()).isEmpty();
  }

  @Test
  void brokenLineCostsItselfAndAddsNoColumn() {
    LoadedFile loaded =
        load(
            "t.jsonl",
            "",
            "{'z':1,'a~{'a':1}~~[1]~{'a':1,'a':2}~{'a':nan}~{'a':{'b':1,'b':1}}~{'a':2} "
                + "\t~{'a':3}x~{'a':4}");
    assertThat(loaded.rows()).containsExactly("2|1", "8|2", "10|4");
    assertThat(loaded.malformed())
        .hasSize(6)
        .startsWith("1|{\"z\":1,\"a|the JSON is cut short", "4|[1]|is not a JSON object");
  }

  @Test
  void lineCutInsideACharacterCostsItself() {
    byte[] bytes = "{\"a\":\"é{\"a\":1}".getBytes(UTF_8);
    bytes[7] = '\n';
    assertThat(LoadedFile.of(SESSION, "t.jsonl", "", bytes).rows()).containsExactly("2|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[~{'a':1},~", "[~{'a':1}~{'a':2", "{'d':[~{'a':1}~]", "[~{'a':1}~]x"})
  void brokenDocumentIsRefusedWithItsLine(String text) {
    assertThatThrownBy(() -> load("t.json", "", text))
        .isInstanceOf(WeirException.class)
        .hasMessageStartingWith("t.json, line 3: the JSON is");
  }

  @Test
  void rawTextIsAsDelivered() {
    LoadedFile loaded =
        load("t.json", "columns: {a: int}", "[~ {'a': 1},~ { 'a':~ 1.50 }, 'é', 7~]");
    assertThat(loaded.rejected()).containsExactly("3|{ \"a\":\n 1.50 }");
    assertThat(loaded.malformed())
        .containsExactly("4|\"é\"|is not a JSON object", "4|7|is not a JSON object");
  }

  @Test
  void encodingIsAsForCsv() {
    String text = "[\n{\"a\":\"Щука\"}]";
    byte[] windows = text.getBytes(Charset.forName("windows-1251"));
    assertThat(LoadedFile.of(SESSION, "t.json", "", text.getBytes(UTF_16)).rows())
        .containsExactly("2|Щука");
    assertThat(
            LoadedFile.of(SESSION, "t.json", "from: {files: x, encoding: cp1251}", windows).rows())
        .containsExactly("2|Щука");
    assertThatThrownBy(() -> LoadedFile.of(SESSION, "t.json", "", windows))
        .hasMessageContainingAll("line 2", "`encoding`");
  }

  @Test
  void limitsAreRefused() {
    String wide =
        IntStream.range(0, 10_001).mapToObj(i -> "{'k" + i + "':1}~").collect(Collectors.joining());
    assertThatThrownBy(() -> load("t.jsonl", "", wide)).hasMessageContaining("10,000 keys");
    String big = "{'a':'" + "x".repeat(3 << 20) + "'}";
    assertThatThrownBy(() -> load("t.jsonl", "", big)).hasMessageContaining("2 MiB");
    assertThatThrownBy(() -> load("t.json", "", "[" + big + "]")).hasMessageContaining("2 MiB");
    assertThatThrownBy(() -> load("t.json", "", "[".repeat(1000))).hasMessageContaining("100 deep");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          list<decimal(20,2)>      | [12345678901234567.89,null] | [12345678901234567.89, NULL] | [1.005]
          list<int>                | [1,'2']                     | [1, 2]                       | [1,2.5]
          list<int>                | []                          | []                           | 1
          list<list<int>>          | [[1],null,[]]               | [[1], NULL, []]              | [[1],2]
          list<date>               | ['31.01.2026']              | [2026-01-31]                 | ['30.02.2026']
          list<boolean>            | [true]                      | [true]                       | [[true]]
          struct<a int, b int>     | {'B':1}                     | {'a': NULL, 'b': 1}          | {'B':1,'c':2}
          struct<a int>            | {}                          | {'a': NULL}                  | [1]
          list<struct<a list<int>>>| [{'a':[1]},null]            | [{'a': [1]}, NULL]           | [{'a':{}}]
          """)
  void declaredNestedTypeIsFilledStrictly(String type, String good, String value, String bad) {
    LoadedFile loaded = column(type, good, bad, "null");
    assertThat(loaded.rows()).containsExactly("1|" + value, "3|null");
    assertThat(loaded.rejected()).containsExactly("2|{\"v\":" + bad.replace('\'', '"') + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'a':1}          | {'b':'2'}       | struct<a bigint, b text>
          [{'p':1.10}]     | [{'p':2}]       | list<struct<p decimal(18,2)>>
          ['2026-01-31']   | []              | list<date>
          ['2026-01-31']   | ['']            | list<text>
          {'a':[1]}        | {'a':{'b':1}}   | struct<a text>
          {'a':1}          | {'A':1}         | text
          [1]              | 'x'             | text
          1                | '2'             | text
          'true'           | null            | text
          {}               | {}              | text
          """)
  void undeclaredColumnLosesNothing(String first, String second, String type) {
    LoadedFile loaded = column("", first, second);
    assertThat(loaded.types()).isEqualTo("v " + type);
    assertThat(loaded.rows()).hasSize(2);
  }

  @Test
  void numberWithAnExponentIsTakenIfItIsExact() {
    LoadedFile money =
        column(
            "decimal(12,2)",
            "7.25E+00",
            "1.0E7",
            "5e-2",
            "-0.0",
            "1005e-3",
            "1.005e0",
            "1e10",
            "1e-400");
    assertThat(money.rows()).containsExactly("1|7.25", "2|10000000.00", "3|0.05", "4|0.00");
    assertThat(column("list<int>", "[7.000,1.5e1]", "[1.55e1]").rows())
        .containsExactly("1|[7, 15]");
    assertThat(column("bigint", "'1.23457E+11'").rows()).isEmpty();
  }

  @Test
  void lateLeafChangesAnInferredType() {
    LoadedFile loaded = load("t.jsonl", "", "{'v':{'a':[1]}}~".repeat(2500) + "{'v':{'a':[0.5]}}");
    assertThat(loaded.types()).isEqualTo("v struct<a list<decimal(18,1)>>");
    assertThat(loaded.batch().invalid()).isZero();
  }

  @Test
  void deepValuesBecomeJsonBelowTheDeepestType() {
    LoadedFile loaded = column("", "{'a':[".repeat(20) + "1.0" + "]}".repeat(20));
    assertThat(loaded.types())
        .isEqualTo("v " + "struct<a list<".repeat(4) + "text" + ">>".repeat(4));
    assertThat(loaded.rows()).singleElement().asString().contains("[1.0]");
  }

  @Test
  void ambiguousLeafIsNamed() {
    assertThat(column("struct<day date>", "{'day':'01/02/2026'}").batch().findings())
        .singleElement()
        .asString()
        .contains("v.day can be read as dd/MM/yyyy or as MM/dd/yyyy");
  }

  @Test
  void parseAndMissingReachTheLeaves() {
    LoadedFile loaded =
        load(
            "t.jsonl",
            "missing: [NA]\n"
                + "columns: {v: {type: 'list<struct<day date, n int>>', parse: dd/MM/yyyy}}",
            "{'v':[{'day':'01/02/2026','n':'NA'},{'day':'NA','n':7}]}");
    assertThat(loaded.rows())
        .containsExactly("1|[{'day': 2026-02-01, 'n': NULL}, {'day': NULL, 'n': 7}]");
  }

  @Test
  void aBrokenLineOfEnvelopesCostsOnlyItself() {
    LoadedFile loaded =
        load(
            "t.jsonl",
            "from: {files: x, record: data}",
            "{'data':{'v':1}}~{'data':[{'v':2},{'v'~{'error':'x'}~{'data':[]}~{'n':1, 'data':["
                + " {'v':'x'} ]}~{'data':7}");
    assertThat(loaded.rows()).containsExactly("1|1", "5|x");
    assertThat(loaded.raw(loaded.batch().data().rows()))
        .containsExactly("1|{\"v\":1}", "5|{\"v\":\"x\"}");
    assertThat(loaded.malformed())
        .containsExactly(
            "2|{\"data\":[{\"v\":2},{\"v\"|the JSON is cut short",
            "3|{\"error\":\"x\"}|has nothing at 'data', where `record` says that the records are",
            "6|7|is not a JSON object");
  }

  @Test
  void timesAreReadAsExportsWriteThem() {
    assertThat(
            column(
                    "timestamptz",
                    "'2026-01-31 10:00:00 UTC'",
                    "'2026-01-31 13:00:00 +0300'",
                    "'2026-01-31 09:00:00.000 -01:00'")
                .rows())
        .hasSize(3)
        .allMatch(row -> row.endsWith("|2026-01-31 10:00:00+00"));
    assertThat(
            column(
                    "date",
                    "'2026-01-31T00:00:00.000Z'",
                    "'\\n  2026-01-31\\n'",
                    "'2026-01-30T21:00:00Z'",
                    "'2026-01-31T00:00:00+03:00'")
                .rows())
        .containsExactly("1|2026-01-31", "2|2026-01-31");
  }

  @Test
  void aTrueMinusSignIsAMinus() {
    assertThat(column("int", "'\u22127'").rows()).containsExactly("1|-7");
  }
}
