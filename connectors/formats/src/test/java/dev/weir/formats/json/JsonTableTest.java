package dev.weir.formats.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.result.CheckResult;
import dev.weir.formats.fixture.LoadedFile;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A table is the same rows in each of the forms in which it is written. */
class JsonTableTest {
  private static final EngineSession SESSION = EngineSettings.DEFAULT.open(Scratch::temporary);
  private static final String COLUMNS = "columns: {sku: text, qty: int}";

  @AfterAll
  static void close() {
    SESSION.close();
  }

  private static LoadedFile load(String contract, String json) {
    return LoadedFile.of(
        SESSION, "t.json", contract == null ? "" : contract, json.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'sku':{'0':'a','1':'b'},'qty':{'0':5,'1':null}}",
        "{'sku': {'1': 'a', '0': 'b'}, 'qty': {'1': 5, '0': NaN}}",
        "{'0':{'sku':'a','qty':5},'1':{'sku':'b','qty':null}}",
        "{'columns':['sku','qty'],'index':[0,1],'data':[['a',5],['b',null]]}",
        "{'data':[['a',5],['b',null]],'columns':['sku','qty']}",
        "{'columns':[{'name':'sku'},{'name':'qty'}],'rows':[['a',5],['b',null]]}",
        "{'schema':{'fields':[{'name':'index'}],'primaryKey':['index']},'data':[{'index':0,'sku':'a','qty':5},{'index':1,'sku':'b','qty':null}]}",
        "{'sku':['a','b'],'qty':[5,null]}",
        "[['sku','qty'],['a',5],['b',null]]",
        "{'result':{'sku':['a','b'],'qty':[5,null]}}"
      })
  void everyFormGivesTheSameRowsWithOrWithoutAContract(String json) {
    for (String contract : List.of(COLUMNS, "")) {
      LoadedFile loaded = load(contract, json);
      assertThat(loaded.rows()).containsExactly("1|a|5", "1|b|null");
      assertThat(loaded.batch().records().schema().names()).containsExactly("sku", "qty");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
              columns: {sku: text, qty: int}  # {'a':{'qty':5},'b':{'qty':6}}                    # sku qty   # a|5 b|6
              columns: {sku: text, qty: int}  # {'qty':{'a':5,'b':6}}                            # sku qty   # a|5 b|6
              columns: {id: int, qty: int}    # {'columns':['qty'],'data':[[5],[6]],'index':[7,9]} # id qty  # 7|5 9|6
              columns: {id: int, qty: int}    # {'1':{'qty':1},'2':{'qty':2}}                    # id qty    # 1|1 2|2
          columns: {size: int, qty: int}  # {'qty':{'7':5,'9':6}}                            # index qty # blocks
              columns: {id: int, qty: int}    # {'qty':{'0':5,'9':6}}                            # index qty # blocks
              columns: {qty: int}             # {'qty':{'2':5,'9':6}}                            # qty       # 5 6
              columns: {qty: int}             # {'qty':{'2024':5,'2025':6}}                      # index qty # blocks
              columns: {index: int, qty: int} # {'qty':{'0':5,'1':6}}                            # index qty # 0|5 1|6
                                              # {'qty':{'2':5,'9':6}}                            # index qty # 2|5 9|6
                                              # {'2024':{'0':5,'1':6}}                           # 2024      # 5 6
                                              # {'u1':{'n':'a','qty':5},'u2':{'n':'b'}}          # index n qty # u1|a|5 u2|b|null
                                              # {'7':{'id':7,'qty':5},'9':{'id':9,'qty':6}}      # id qty    # 7|5 9|6
              from: {files: x, record: d.*}   # {'n':2,'d':{'a':{'qty':5},'b':{'qty':6}}}        # index qty # a|5 b|6
              from: {files: x, header: false} # [['a',5],['b',6]]                                # column 1 column 2 # a|5 b|6
              from: {files: x, record: data}  # {'columns':['qty'],'data':[[5],[6]]}             # qty       # 5 6
              columns: {sku: text, qty: int}  # {'range':'A:B','values':[['qty','sku'],[5,'a']]} # qty sku   # a|5
          """)
  void indexIsKeptUnlessItNumbersTheRows(String contract, String json, String names, String rows) {
    LoadedFile loaded = load(contract, json);
    assertThat(String.join(" ", loaded.batch().records().schema().names())).isEqualTo(names);
    if (rows.equals("blocks")) {
      assertThat(loaded.batch().findings())
          .map(CheckResult::finding)
          .anyMatch(finding -> finding.contains("index"));
    } else {
      assertThat(loaded.rows()).map(row -> row.substring(2)).containsExactly(rows.split(" ", -1));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
                                         # {'id':1,'a':{'0':'x'},'b':{'0':'y'}}
                                         # {'id':1,'a':[1,2],'b':[3,4]}
                                         # {'a':{'x':1},'b':{'y':1}}
                                         # {'a':[1,2],'b':[3]}
          from: {files: x, record: $}    # {'a':{'0':1,'1':2},'b':{'0':1,'1':2}}
          columns: {a: text, b: text}    # {'a':{'x':1},'b':{'y':1}}
          columns: {a: list<int>, b: list<int>}          # {'a':[1,2],'b':[3,4]}
          columns: {a: struct<x int>, b: struct<x int>}  # {'a':{'x':1},'b':{'x':2}}
          checks: [not_null: a.x]        # {'a':{'x':1},'b':{'x':2}}
          """)
  void recordWithNestedMembersStaysOneRecord(String contract, String json) {
    LoadedFile loaded = load(contract, json);
    assertThat(loaded.rows()).hasSize(1);
    assertThat(loaded.batch().records().schema().names()).contains("a", "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
                                         # {'a':{'x':1,'y':2},'b':{'x':1,'y':2}}   # could be one record
          columns: {a: text, b: text}    # {'a':{'x':'p'},'b':{'x':'q'}}           # could be one record
          columns: {a: text, b: text}    # {'a':{'0':1,'1':2},'b':{'1':2,'0':1}}   # another order
          columns: {a: text, b: text}    # {'a':[1,2],'b':[1]}                     # lengths differ
          columns: {a: text, b: text}    # {'a':[1,2],'b':null}                    # one column is null
          columns: {a: text, b: text}    # {'a':{'0':1},'b':{'0':2},'note':'x'}    # stand beside
                                         # {'a':[1,2],'b':[{'c':1},{'c':2}]}       # one length
          columns: {a: text, b: int}     # [['x',1],['y',2]]                       # header: false
                                         # [['a','b'],['x','y']]                   # header: false
                                         # {'0':1.5,'1':2}                         # Series
                                         # {'columns':['a'],'index':[0],'data':[[1],[2]]} # orient='split'
          columns: {a: int, b: int}      # {'x':{'a':[1],'b':[2]},'y':{'a':[3],'b':[4]}}  # x, y
          """)
  void unclearFormIsRefusedWithItsCause(String contract, String json, String cause) {
    assertThatThrownBy(() -> load(contract, json)).hasMessageContaining(cause);
  }

  @Test
  void invalidRecordHasItsLineAndItsValuesAsDelivered() {
    assertThat(load(COLUMNS, "{'sku':{\n'0':'a',\n'1':'b\\n'},'qty':{'0':5,'1':2.50}}").rejected())
        .containsExactly("3|{\"sku\":\"b\\n\",\"qty\":2.50}");
    assertThat(load(COLUMNS, "{'a':{'qty':1},\n'b': {'qty':'x'}}").rejected())
        .containsExactly("2|\"b\": {\"qty\":\"x\"}");
    assertThat(load(COLUMNS, "[['sku','qty'],\n['a'],\n['b',Infinity],7]").malformed())
        .containsExactly(
            "2|[\"a\"]|has 1 value for 2 columns",
            "3|[\"b\",Infinity]|has an infinite number, which JSON does not allow",
            "3|7|is not a JSON array, as the other records are");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'sku':{'0':'a'}}",
        "{'0':{'sku':'a'}}",
        "{'sku':['a']}",
        "{'columns':['sku'],'data':[['a']]}"
      })
  void columnThatATableDoesNotListIsMissing(String json) {
    assertThat(load(COLUMNS, json).batch().findings())
        .map(CheckResult::finding)
        .anyMatch(finding -> finding.contains("missing: qty"));
  }

  @Test
  void membersOfAnEnvelopeAreNoRecords() {
    String json = "{'data':{'sku':'a','qty':1},'meta':{'sku':'b','took':3}}";
    assertThat(load("extra_columns: ignore\n" + COLUMNS, json).batch().findings())
        .map(CheckResult::finding)
        .anyMatch(finding -> finding.contains("missing: sku"));
  }

  @Test
  void tableOnOneLineIsNoRecordOfJsonLines() {
    assertThat(LoadedFile.of(SESSION, "t.jsonl", "", "{\"a\":{\"0\":1,\"1\":2}}\n").rows())
        .containsExactly("1|1", "1|2");
    assertThatThrownBy(() -> load("columns: {a: text}", "{'a':{'0':1}}\n{'a':{'1':2}}\n"))
        .hasMessageContaining("a whole table on each line");
  }

  @Property(tries = 8, seed = "7")
  void columnsOfAnyLengthGiveTheRowsOfTheirRecords(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> values =
        List.of(
            "1",
            "-2.50",
            "1e3",
            "null",
            "true",
            "'é\\'x'",
            "''",
            "[1, 2]",
            "{'k' : 1}",
            "'" + "x".repeat(900) + "'");
    int width = 2 + random.nextInt(3);
    List<List<String>> rows =
        Stream.generate(() -> random.ints(width, 0, values.size()).mapToObj(values::get).toList())
            .limit(1 + random.nextInt(2000))
            .toList();
    String space = random.nextBoolean() ? " " : "";
    String records =
        joined(
            "[]",
            rows.size(),
            row -> joined("{}", width, column -> "'c" + column + "':" + rows.get(row).get(column)));
    String columns =
        joined(
            "{}",
            width,
            column ->
                "'c"
                    + column
                    + "':"
                    + joined(
                        "{}",
                        rows.size(),
                        row -> "'" + row + "':" + space + rows.get(row).get(column) + space));
    String contract = "columns: " + joined("{}", width, column -> "c" + column + ": text");
    try (EngineSession session = EngineSettings.DEFAULT.open(Scratch::temporary)) {
      assertThat(LoadedFile.of(session, "t.json", contract, columns.replace('\'', '"')).rows())
          .isEqualTo(LoadedFile.of(session, "t.json", contract, records.replace('\'', '"')).rows());
    }
  }

  private static String joined(String brackets, int count, IntFunction<String> item) {
    return IntStream.range(0, count)
        .mapToObj(item)
        .collect(Collectors.joining(", ", brackets.substring(0, 1), brackets.substring(1)));
  }

  @Test
  void columnsWhoseKeysAreInAnotherOrderAreNotPairedByPlace() {
    // These two keys have the same String.hashCode.
    assertThatThrownBy(
            () ->
                load(
                    "columns: {sku: text, n: int, qty: int}",
                    "{'n':{'Aa':1,'BB':2},'qty':{'BB':2,'Aa':1}}"))
        .hasMessageContaining("another order");
  }
}
