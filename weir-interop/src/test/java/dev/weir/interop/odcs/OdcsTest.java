package dev.weir.interop.odcs;

import static dev.weir.core.result.Status.ERROR;
import static dev.weir.core.result.Status.FAILED;
import static dev.weir.core.result.Status.PASSED;
import static dev.weir.interop.SuiteFolder.SESSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.check.Tables;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.interop.SuiteFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OdcsTest {
  @TempDir static Path folder;

  private static final String HEAD = "apiVersion: v3.1.0\nkind: DataContract\nschema:\n";

  private static Contract read(String text, String dataName) {
    return read(text, dataName, note -> {});
  }

  private static Contract read(String text, String dataName, Consumer<String> notes) {
    return new OdcsFormat()
        .read(
            YamlParser.parse(text, "c.yaml"),
            text,
            dataName,
            Map.of(),
            CheckRegistry.types(),
            notes);
  }

  /** A contract whose one property, {@code v}, is on line 6. */
  private static String property(String keys) {
    return HEAD + "- name: t\n  properties:\n  - {name: v, " + keys + "}";
  }

  private static Verdict run(String text, String data) {
    return run(read(text, "t"), data, Map.of());
  }

  private static Verdict run(Contract contract, String data, Map<String, String> others) {
    return FileCheck.run(
        SESSION, save("t.csv", data), contract, FileCheck.withFiles(SESSION, others, Tables.NONE));
  }

  /** Saves a SELECT as Parquet, or else CSV that has a semicolon for each line break. */
  private static String save(String name, String data) {
    SuiteFolder files = new SuiteFolder(folder);
    return (data.startsWith("select ")
            ? files.parquet(data)
            : files.write(name, data.replace(';', '\n') + "\n"))
        .toString();
  }

  private static CheckResult only(Verdict verdict) {
    assertThat(verdict.checks()).hasSize(1);
    return verdict.checks().get(0);
  }

  private static CheckResult named(Verdict verdict, String name) {
    List<CheckResult> found =
        verdict.checks().stream().filter(check -> check.name().equals(name)).toList();
    assertThat(found).as("%s in %s", name, verdict).hasSize(1);
    return found.get(0);
  }

  private static List<Integer> lines(CheckResult result) {
    return result.samples().stream().map(Sample::line).map(Long::intValue).toList();
  }

  private static void assertRows(CheckResult result, int total, int skipped, Integer... failing) {
    assertThat(result.rows()).isEqualTo(new RowCounts(total, skipped, failing.length));
    assertThat(lines(result)).containsExactly(failing);
  }

  private static void assertValue(CheckResult result, Status status, String observed) {
    assertThat(result.status()).as(result.toString()).isEqualTo(status);
    assertThat(String.valueOf(result.observed())).isEqualTo(observed);
  }

  private static String failingLines(Verdict verdict) {
    assertThat(verdict.checks())
        .filteredOn(check -> check.status().blocks())
        .allMatch(check -> !check.samples().isEmpty());
    return verdict.checks().stream()
        .flatMap(check -> lines(check).stream())
        .distinct()
        .sorted()
        .map(String::valueOf)
        .collect(Collectors.joining(" "));
  }

  @Test
  void onlyTheStandardsFilesAreTakenForIt() {
    assertThat(new OdcsFormat().recognises(YamlParser.parse(HEAD, "c"))).isTrue();
    assertThat(List.of("checks: []", "[1]", "", "{name: s, expectations: []}"))
        .noneMatch(text -> new OdcsFormat().recognises(YamlParser.parse(text, "c")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          required: true, unique: true | 1;;2;2 | 3 4 5
          logicalType: integer | 1;1.5;x; | 3 4
          logicalType: boolean | true;maybe | 3
          logicalType: number | 1.5;x;1e3; | 3
          logicalType: number, physicalType: int4 | 1;1.5 | 3
          logicalType: number, unique: true | 9007199254740993;9007199254740992;1;1 | 4 5
          physicalType: 'NUMERIC(4,1)' | 999.9;1000;0.55 | 3 4
          logicalType: string, physicalType: varchar(2) | 07;007 | 3
          logicalType: date | 2026-01-31;2026-02-30;2026-01-01 10:00:00 | 3 4
          logicalType: date, physicalType: timestamp | 2026-01-01 10:00:00;soon | 3
          logicalType: timestamp | 2026-01-01T10:00:00Z;soon | 3
          logicalType: time | 08:30:00;24:00:00 | 3
          """)
  void aPropertyJudgesItsValues(String keys, String values, String failing) {
    assertThat(failingLines(run(property(keys), rows(values)))).isEqualTo(failing);
  }

  private static String rows(String values) {
    return "extra,v;x," + values.replace(";", ";x,");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          string | minLength: 2, maxLength: 3, pattern: '^a' | a;ab;abcd;bc; | 2 4 5
          string | pattern: '^\\d[\\w-.]$' | 1a;1-;1é;١a | 4 5
          string | pattern: '^[\\W]\\D[^\\D]$' | é١1;aa1;é11;^a1;éa١ | 3 4 6
          string | pattern: 'a\\b' | aé;ab;a | 3
          string | format: email | a@example.com;a | 3
          string | format: uri | urn:a:1;a b | 3
          string | format: hostname | a-1.example;-a | 3
          string | format: byte | YQ==;YQ= | 3
          string | format: date-time | 2026-01-01T10:00:00Z;2026-01-01 | 3
          integer | minimum: 1, exclusiveMaximum: 3 | 0;1;2;3 | 2 5
          integer | minimum: 1, exclusiveMinimum: true | 1;2 | 2
          integer | format: i8 | -129;-128;127;128 | 2 5
          integer | format: u64 | -1;18446744073709551615;18446744073709551616 | 2 4
          integer | format: i128, maximum: 5 | -1;6 | 3
          number | multipleOf: 0.1 | 0.3;0.35;-7; | 3
          number | multipleOf: 1 | 2;1.0000000000001;1.000000000000000000001 | 3 4
          number | multipleOf: 0.5 | 1e0;1.00000000000001e0;1e30 | 3
          number | multipleOf: 0.0000000000002 | 0.0000000000004;0.0000000000003 | 3
          integer | format: u128, multipleOf: 2 | 1000000000000000000000000000002;1000000000000000000000000000001 | 3
          number | multipleOf: 0.01 | 1234567.01e0;1e-3 | 3
          date | format: dd/MM/yyyy, minimum: 2026-02-01 | 01/02/2026;02/01/2026;2026-03-01 | 3 4
          timestamp | format: yyyy-MM-ddTHH:mm:ssZ | 2026-01-01T10:00:00Z;2026-01-01T10:00:00+10:00;2026-01-01 | 4
          timestamp | timezone: true, defaultTimezone: Asia/Tokyo, maximum: 2026-01-01 09:00:00 | 2026-01-01T00:00:00Z;2026-01-01T00:00:01Z | 3
          timestamp | defaultTimezone: Asia/Tokyo, maximum: 2026-01-01T00:00:00Z | 2026-01-01 09:00:00;2026-01-01 09:00:01 | 3
          time | minimum: '08:00:00' | 07:59:59;08:00:00 | 2
          """)
  void optionsJudgeTheValues(String type, String options, String values, String failing) {
    String keys = "logicalType: " + type + ", logicalTypeOptions: {" + options + "}";
    assertThat(failingLines(run(property(keys), rows(values)))).isEqualTo(failing);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          metric: nullValues, mustBe: 0 | FAILED | lines 6 7
          metric: nullValues, mustBe: 0, severity: warning | WARNED | lines 6 7
          metric: nullValues, mustBe: 2 | PASSED | 2
          metric: nullValues, mustNotBe: 2 | FAILED | 2
          metric: nullValues, mustBeLessThan: 2 | FAILED | lines 6 7
          metric: nullValues, mustBeLessThan: 2.5 | PASSED | lines 6 7
          metric: nullValues, mustBeLessOrEqualTo: 2 | PASSED | lines 6 7
          metric: nullValues, mustBeLessThan: 0 | FAILED | 2
          metric: nullValues, mustBeGreaterThan: 2 | FAILED | 2
          metric: nullValues, mustBeGreaterOrEqualTo: 2 | PASSED | 2
          metric: nullValues, mustBeBetween: [1, 3] | PASSED | 2
          metric: nullValues, mustBeBetween: [2, 3] | FAILED | 2
          metric: nullValues, mustNotBeBetween: [2, 3] | PASSED | 2
          metric: nullValues, mustNotBeBetween: [1, 3] | FAILED | 2
          metric: nullValues, mustBeLessThan: 25, unit: percent | FAILED | 25
          metric: nullValues, mustBeLessOrEqualTo: 25, unit: percent | PASSED | 25
          metric: missingValues, arguments: {missingValues: [null, N/A]}, mustBe: 0 | FAILED | lines 6 7 8
          metric: invalidValues, arguments: {validValues: [a, b]}, mustBe: 0 | FAILED | lines 8 9
          metric: invalidValues, arguments: {pattern: '^.$'}, mustBe: 12.5, unit: percent | PASSED | 12.5
          metric: invalidValues, arguments: {validValues: [a, N/A], pattern: '^.$'}, mustBe: 0 | FAILED | lines 5 8 9
          metric: duplicateValues, mustBe: 0 | FAILED | lines 2 3 4
          metric: duplicateValues, mustBeLessThan: 3 | PASSED | 2
          metric: rowCount, mustBeGreaterThan: 8 | FAILED | 8
          metric: rowCount, mustNotBe: 0 | PASSED | 8
          rule: duplicateCount, mustBeLessThan: 1, unit: percent | FAILED | 25
          rule: validValues, validValues: [a, b, c] | FAILED | lines 8
          rule: nullCheck | FAILED | lines 6 7
          rule: minCheck, customProperties: [{property: min, value: a}] | FAILED | lines 8
          type: sql, query: 'select count({property}) from {object}', mustBe: 6 | PASSED | 6
          type: sql, query: 'select count(${column}) from ${table}', mustNotBe: 6 | FAILED | 6
          type: sql, query: 'select count(*) > 9 from t', mustBe: true | FAILED | 0
          type: custom, engine: weir, implementation: {not_placeholder: v} | FAILED | lines 8
          type: custom, engine: weir, implementation: 'not_placeholder: v' | FAILED | lines 8
          engine: greatExpectations, implementation: '{type: expect_table_row_count_to_be_between, kwargs: {minValue: 9}}' | FAILED | 8
          engine: greatExpectations, implementation: {type: expect_column_values_to_not_be_null}, severity: warning | WARNED | lines 6 7
          """)
  void aQualityRuleIsJudged(String rule, Status status, String found) {
    CheckResult result = only(run(property("quality: [{" + rule + "}]"), rows("a;a;a;b;;;N/A;c")));
    assertThat(result.status()).as(result.toString()).isEqualTo(status);
    assertThat(
            result.rows() == null
                ? result.observed().toString()
                : lines(result).stream()
                    .map(line -> " " + line)
                    .collect(Collectors.joining("", "lines", "")))
        .isEqualTo(found);
  }

  @Test
  void eachOperatorOfARuleMustHold() {
    Verdict verdict =
        run(
            property(
                "quality: [{id: size, metric: rowCount, mustBeGreaterThan: 0, mustBeLessThan: 2}]"),
            "v;1;2");
    assertValue(named(verdict, "size"), PASSED, "2");
    assertValue(named(verdict, "size_2"), FAILED, "2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          quality: [{type: custom, engine: soda, implementation: x, severity: warning}] | engine 'soda'
          quality: [{rule: countCheck}] | no operator
          logicalType: string, logicalTypeOptions: {format: emial} | Did you mean 'email'?
          logicalType: object, logicalTypeOptions: {maxProperties: 1} | maxProperties
          relationships: [to: 'b.yaml#/schema/x/properties/y'] | other contracts
          """)
  void whatCannotRunIsReportedWhileTheRestRuns(String keys, String why) {
    Verdict verdict = run(property("required: true, " + keys), "v;1");
    assertThat(verdict.checks()).extracting(CheckResult::status).containsExactly(PASSED, ERROR);
    assertThat(verdict.checks().get(1).finding()).startsWith("c.yaml:6: ").contains(why);
  }

  @Test
  void aTextRuleIsNotedAndPassesNothing() {
    String text = property("quality: [{type: text, description: Verified by mail}]");
    List<String> notes = new ArrayList<>();
    assertThat(read(text, "t", notes::add).checks()).isEmpty();
    assertThat(notes).containsExactly("c.yaml:6: a text rule is documentation, and is not checked");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          requierd: true | 'required'
          required: yes | true or false
          logicalType: strng | 'string'
          logicalType: string, logicalTypeOptions: {maxLenght: 1} | 'maxLength'
          logicalType: string, logicalTypeOptions: {pattern: '('} | not a regular expression
          logicalType: date, logicalTypeOptions: {format: yyyy-ww} | 'ww'
          logicalType: date, logicalTypeOptions: {minimum: soon} | ISO 8601
          logicalType: integer, logicalTypeOptions: {multipleOf: 0} | above 0
          quality: [{metric: nulValues, mustBe: 0}] | 'nullValues'
          quality: [{metric: nullValues, mustBeLesThan: 1}] | 'mustBeLessThan'
          quality: [{metric: nullValues}] | no operator
          quality: [{metric: nullValues, mustBe: none}] | a number
          quality: [{metric: nullValues, mustBe: 1, unit: percnt}] | 'percent'
          quality: [{metric: nullValues, mustBeBetween: [1]}] | two numbers
          quality: [{metric: invalidValues, mustBe: 0, arguments: {patern: a}}] | 'pattern'
          quality: [{type: text, mustBe: 0}] | unknown key 'mustBe'
          relationships: [to: t.w] | unknown property 'w'
          relationships: [to: t] | object.property
          quality: [{engine: gx, implementation: {type: expect_column_to_exsit}}] | expect_column_to_exist
          """)
  void aMistakeIsRefusedAtItsLine(String keys, String message) {
    assertThatThrownBy(() -> read(property(keys), "t"))
        .isInstanceOfSatisfying(
            WeirException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.INVALID))
        .hasMessageStartingWith("c.yaml:6: ")
        .hasMessageContaining(message);
  }

  private static final String SHOP =
      HEAD
          + """
          - name: Order Lines
            physicalName: lines
            relationships:
            - from: [lines.order, lines.n]
              to: [schema/p/properties/p1, schema/p/properties/p2]
            quality:
            - {id: copies, metric: duplicateValues, arguments: {properties: [order, n]}, mustBe: 1}
            properties:
            - {name: n, primaryKey: true, primaryKeyPosition: 2, classification: non-sensitive}
            - name: order
              physicalName: order_id
              classification: Highly Confidential
              primaryKey: true
              primaryKeyPosition: 1
              relationships: [to: plan.order]
          - name: plan
            id: p
            physicalName: other
            properties:
            - {id: p1, name: order, physicalName: o}
            - {id: p2, name: n}
          """;

  @Test
  void keysAndRelationshipsUsePhysicalNames() {
    Verdict verdict =
        run(
            read(SHOP, "order_lines"),
            "order_id,n;x7,1;x7,1;x7,2;x8,1;,1",
            Map.of("other", save("other.csv", "o,n;x7,1")));
    assertRows(named(verdict, "order_id_not_null"), 5, 0, 6);
    assertRows(named(verdict, "order_id_n_unique"), 5, 0, 2, 3);
    assertRows(named(verdict, "order_id_n_references"), 5, 1, 4, 5);
    assertRows(named(verdict, "order_id_references"), 5, 1, 5);
    assertValue(named(verdict, "copies"), PASSED, "1");
    assertThat(named(verdict, "order_id_n_unique").samples().get(0).values())
        .isEqualTo(Map.of("order_id", Sample.HIDDEN, "n", 1L));
  }

  @Test
  void theObjectIsChosenByTheDatasName() {
    assertThat(read(SHOP, "PLAN").table()).isEqualTo("other");
    assertThatThrownBy(() -> read(SHOP, "export"))
        .hasMessageContaining("no object is named 'export'")
        .hasMessageEndingWith("Order Lines, plan.");
    assertThatThrownBy(() -> read(SHOP.replace("v3.1.0", "v2.2.2"), "plan"))
        .hasMessageStartingWith("c.yaml:1: expected version 3");
  }

  @Test
  void textInPlaceOfAnArrayIsTheDatasFault() {
    Verdict verdict =
        run(property("logicalType: array, logicalTypeOptions: {uniqueItems: true}"), "v;a");
    assertThat(verdict.checks()).extracting(CheckResult::status).containsExactly(FAILED, FAILED);
  }

  @Test
  void aDeclaredPropertyMustBeThere() {
    assertThat(only(run(property("logicalType: string"), "w;1")).finding())
        .startsWith("missing: v");
  }

  @Test
  void nestedPropertiesBecomePaths() {
    Verdict verdict =
        run(
            HEAD
                + """
                - name: t
                  properties:
                  - {name: id, primaryKey: true}
                  - name: address
                    logicalType: object
                    logicalTypeOptions: {required: [zip]}
                    properties:
                    - {name: city, logicalType: string, required: true, classification: pii}
                    - {name: zip, logicalType: string}
                  - name: tags
                    logicalType: array
                    logicalTypeOptions: {maxItems: 2, uniqueItems: true}
                  - name: items
                    logicalType: array
                    items:
                      logicalType: object
                      properties:
                      - name: n
                        logicalType: integer
                        primaryKey: true
                        logicalTypeOptions: {minimum: 1}
                        quality: [{id: total, type: sql, query: 'select sum("{property}") from {object}', mustBe: 5}]
                """,
            """
            select * from (values
              (1, {city: 'Oslo', zip: null}, ['a', 'a'], [{n: 1}, {n: 0}]),
              (2, {city: null, zip: 150}, ['a', 'b', 'c'], [{n: 2}, {n: 2}]),
              (3, null, null, [])) t(id, address, tags, items)\
            """);
    assertRows(named(verdict, "address.zip_not_null"), 3, 1, 1);
    assertRows(named(verdict, "address.city_not_null"), 3, 1, 2);
    assertValue(named(verdict, "address.zip_of_type"), FAILED, "int");
    assertRows(named(verdict, "tags_unique_items"), 3, 1, 1);
    assertRows(named(verdict, "tags_length"), 3, 1, 2);
    assertRows(named(verdict, "items[].n_between"), 4, 0, 1);
    assertRows(named(verdict, "id_unique"), 3, 0);
    assertRows(named(verdict, "id_items[].n_unique"), 4, 0, 2, 2);
    assertValue(named(verdict, "total"), PASSED, "5");
    assertThat(named(verdict, "address.zip_not_null").samples().get(0).values())
        .containsValue(Sample.HIDDEN);
  }

  @Test
  void aPatternEndsWhereTheValueDoes() {
    String keys = "logicalType: string, logicalTypeOptions: {pattern: '^[A-Z$]{2}$'}";
    assertThat(failingLines(run(property(keys), rows("U$;\"US\n\"")))).isEqualTo("3");
  }
}
