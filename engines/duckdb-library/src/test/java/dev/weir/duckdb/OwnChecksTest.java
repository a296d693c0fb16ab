package dev.weir.duckdb;

import static dev.weir.core.result.Status.ERROR;
import static dev.weir.core.result.Status.FAILED;
import static dev.weir.core.result.Status.PASSED;
import static dev.weir.duckdb.CheckFixture.assertRows;
import static dev.weir.duckdb.CheckFixture.assertValue;
import static dev.weir.duckdb.CheckFixture.named;
import static dev.weir.duckdb.CheckFixture.only;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.check.CheckType;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.reference.ContractSchema;
import dev.weir.core.reference.ReferencePage;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnChecksTest {
  private static final CheckFixture TRIALS = new CheckFixture();

  @AfterAll
  static void close() {
    TRIALS.close();
  }

  private static final String DEFINE =
      """
      define:
        differs:
          description: '{column} must not be {from}'
          params: {from: value}
          holds: '{column} <> {from}'
        among:
          params: {values: values}
          holds: '{column} in {values}'
        absent:
          params: {table: table, key: column}
          sql: select {key} from {batch} where {key} in (select {key} from {table})
        letters:
          holds: regexp_full_match({column}, '\\p{L}+')
      """;

  private static CheckResult defined(String entry, String data, String... other) {
    return only(TRIALS.run(DEFINE + CsvCheckFixture.contractOf(entry), data, other));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"O'Neil", "x' or '1' = '1", "{column}", "$1 \\ -- a"})
  void argumentsStayText(String value) {
    CheckResult result =
        defined(
            "differs: {column: 'the \"name\" -- x', from: '" + value.replace("'", "''") + "'}",
            "id,\"the \"\"name\"\" -- x\";1,Ann;2," + value + ";3,");
    assertRows(result, 3, 1, 3);
    assertThat(result.rule()).isEqualTo("the \"name\" -- x must not be " + value);
  }

  @Test
  void aNullAmongTheValuesHasNoEffect() {
    assertRows(defined("among: {column: a, values: [O'Neil, null]}", "a;O'Neil;Ann"), 2, 0, 3);
    assertThatThrownBy(() -> defined("among: {column: a, values: []}", "a;1"))
        .hasMessageContaining("the list is empty");
  }

  @Test
  void aTemplateMayBeAQueryOrHoldBracesInItsText() {
    assertValue(
        defined("absent: {table: other, key: order id}", "order id;1;2;3", "order id;2;3;4"),
        FAILED,
        "2");
    assertRows(defined("letters: a", "a;Ёж;R2"), 2, 0, 3);
  }

  @Test
  void aTemplateMayReadAPath() {
    assertRows(
        defined("differs: {column: 'a[].b', from: 2}", "select [{b: 1}, {b: 2}] a"), 2, 0, 1);
  }

  @Test
  void aJavaCheckIsFoundButStaysOutOfTheReference() {
    assertRows(
        TRIALS.check("{lower_case: code, where: id > 1}", "id,code;1,A;2,b;3,Ø;4,"), 3, 1, 4);
    assertThat(ReferencePage.markdown()).doesNotContain("lower_case");
    assertThat(ContractSchema.json()).doesNotContain("lower_case");
  }

  @Test
  void aJavaCheckThatThrowsSinksNoOther() {
    CheckType faulty =
        CheckType.named("faulty", "Throws.")
            .measure(
                on -> {
                  throw new IllegalStateException("no rates");
                });
    String text = "checks: [faulty, not_null: a]";
    Verdict verdict =
        TRIALS.run(
            ContractReader.read(
                "data",
                YamlParser.parse(text, "data.yml"),
                text,
                Map.of("faulty", faulty, "not_null", CheckRegistry.types().get("not_null"))),
            "a;1");
    assertThat(verdict.checks()).extracting(CheckResult::status).containsExactly(ERROR, PASSED);
    assertThat(verdict.checks().get(0).finding()).endsWith("IllegalStateException: no rates");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          holds: id >                                     | INVALID | data.yml:3:14: the SQL is wrong
          sql: select nothing from data                   | INVALID | data.yml:3:16: the SQL is wrong
          sql: select * from dta                          | INVALID | there is no table 'dta'
          holds: cast(v as int) > 0                       | ERROR   | Could not convert
          not_null: id, where: cast(v as int) > 0         | ERROR   | Could not convert
          sql: select * from data where v::int > 0        | ERROR   | Could not convert
          not_null: idd                                   | FAILED  | Did you mean 'id'?
          matches: {column: v, regex: '^(?=a)(.*a){25}$'} | ERROR   | backtracks too much
          """)
  void oneBrokenCheckSinksNoOther(String broken, Status status, String finding) {
    for (String onFail : List.of("block", "quarantine, max_failures: 1")) {
      Verdict verdict =
          TRIALS.run(
              "checks:\n- {between: {column: id, max: 2}, on_fail: %s}\n- {%s, name: broken}\n- not_null: v\n- min: {column: id, min: 1}"
                  .formatted(onFail, broken),
              "id,v;1,7;2," + "a".repeat(60) + "!;3,8");
      assertThat(named(verdict, "broken").status()).isEqualTo(status);
      assertThat(named(verdict, "broken").finding()).contains(finding);
      assertRows(named(verdict, "id_between"), 3, 0, 4);
      assertRows(named(verdict, "v_not_null"), 3, 0);
      assertValue(named(verdict, "id_min"), PASSED, "1");
      assertThat(verdict.exitCode()).isEqualTo(status.exitCode());
    }
  }
}
