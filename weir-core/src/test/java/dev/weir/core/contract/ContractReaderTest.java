package dev.weir.core.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.config.YamlParser;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContractReaderTest {
  private static Contract read(String yaml) {
    return ContractReader.read("t", YamlParser.parse(yaml, "t.yml"), yaml);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          owner: x~colums:                                      | t.yml:2: unknown key 'colums'. Did you mean 'columns'?
          columns:~  a:~    tpye: int                           | t.yml:3: unknown key 'tpye'. Did you mean 'type'?
          columns:~  a: integer                                 | t.yml:2: unknown type 'integer'. Did you mean 'int'?
          columns:~  a: string                                  | t.yml:2: unknown type 'string'. Did you mean 'text'?
          columns:~  a: decimal(40,2)                           | t.yml:2: a decimal(p,s) has 1 to 38 digits
          columns:~  a: decimal                                 | t.yml:2: expected a type such as
          columns:~  a: int~  A: int                            | t.yml:3: 'A' and 'a' differ only in case
          columns:~  a: int~  a: text                           | t.yml:3: the key 'a' appears twice
          columns:~  a: {type: date, parse: YYYY-MM-DD}         | t.yml:2: cannot use 'parse: YYYY-MM-DD': 'YYYY' is not one of yyyy
          columns:~  a:~    checks: [notnull]                   | t.yml:3: unknown check 'notnull'. Did you mean 'not_null'?
          columns:~  a:~    checks:~    - betwen: {min: 1}      | t.yml:4: unknown check 'betwen'. Did you mean 'between'?
          columns:~  a:~    checks:~    - between: {mni: 1}     | t.yml:4: unknown key 'mni'. Did you mean 'min'?
          columns:~  a:~    checks:~    - unique: false         | t.yml:4: expected
          columns:~  amount: int~checks:~- not_null: amont      | t.yml:4: unknown column 'amont'. Did you mean 'amount'?
          checks:~- not_null: a~  onfail: warn                  | t.yml:3: unknown key 'onfail'. Did you mean 'on_fail'?
          checks:~- not_null: a~  on_fail: warning              | t.yml:3: unknown on_fail 'warning'. Did you mean 'warn'?
          checks:~- not_null: a~  mostly: 99                    | t.yml:3: expected a share from 0 to 1, such as 0.99, found '99'.
          checks:~- not_null: a~  unique: a                     | t.yml:3: one entry has two checks
          checks:~- row_count: {min: 5, max: 1}                 | t.yml:2: row_count: min (5) is greater than max (1).
          checks:~- row_count: {}                               | t.yml:2: row_count: give min, max or both.
          checks:~- {row_count: {min: 1}, on_fail: quarantine}  | t.yml:2: row_count judges one measured value
          checks:~- matches: {column: a, regex: '('}            | t.yml:2: '(' is not a regular expression
          checks:~- references: {columns: a, to: b}             | t.yml:2: expected a table and its column
          checks:~- {name: x, unique: a}~- {name: x, unique: b} | t.yml:3: another check is also named 'x'
          max_invalid: lots                                     | t.yml:1: expected a number such as 10, or a percentage
          from:~  sqll: select 1                                | t.yml:2: unknown key 'sqll'. Did you mean 'sql'?
          sql: select 1                                         | t.yml:1: 'sql' belongs under 'from'.
          owner: a~ description: b                              | t.yml:2: this is not valid YAML
          owner: a~---~owner: b                                 | t.yml:2: a second YAML document starts here.
          owner: *csv                                           | t.yml:1: *csv names no earlier anchor.
          """)
  void anErrorSaysWhereAndWhat(String yaml, String message) {
    assertThatThrownBy(() -> read(yaml.replace('~', '\n')))
        .hasMessageStartingWith(message)
        .isInstanceOfSatisfying(
            WeirException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.INVALID));
  }

  @Test
  void valuesStayAsTheyAreWritten() {
    Contract contract =
        read(
            String.join(
                "\r\n",
                "\uFEFFcolumns:",
                "  null:",
                "    checks:",
                "    - in: [NO, on, 007, 1.10, 2026-01-31]",
                "missing: [NULL, NA]"));

    assertThat(contract.checks().get(0).sentence())
        .isEqualTo("null must be one of NO, on, 007, 1.10, 2026-01-31");
    assertThat(contract.missing()).containsExactly("NULL", "NA");
  }

  @Test
  void aDecimalNeedsNoQuotesInsideBraces() {
    assertThat(
            read("columns:\n  a: {type: decimal(12,2), checks: [unique]}").columns().get(0).type())
        .isEqualTo(Type.decimal(12, 2));
  }

  @Test
  void checksGetDistinctNamesAndAKeyImpliesTwo() {
    Contract contract =
        read(
            """
            key: [a, b]
            columns:
              a: {checks: [{not_null: , on_fail: quarantine}, {in: [1]}, {in: [2]}, {unique: , enabled: false}]}
              b: struct<x list<decimal(9, 2)>, y text>
            """);

    assertThat(contract.checks())
        .extracting(Check::name)
        .containsExactly("a_not_null", "a_in", "a_in_2", "b_not_null", "a_b_unique");
    assertThat(contract.columns().get(1).type())
        .hasToString("struct<x list<decimal(9,2)>, y text>");
  }

  @Test
  void endlessNestingAndExpansionAreRefused() {
    String aliases =
        "a0: &a0 [x, x]\n"
            + IntStream.range(1, 40)
                .mapToObj(i -> "a" + i + ": &a" + i + " [*a" + (i - 1) + ", *a" + (i - 1) + "]\n")
                .collect(Collectors.joining());

    assertThatThrownBy(() -> read("[".repeat(10_000)))
        .hasMessageContaining("nested deeper than 64");
    assertThatThrownBy(() -> read(aliases)).hasMessageContaining("expands to over");
  }

  @Property(tries = 2_000, seed = "5")
  void anyTextIsAContractOrAnErrorWithItsPlace(@ForAll("fragments") List<String> fragments) {
    try {
      assertThat(read(String.join("", fragments)).table()).isEqualTo("t");
    } catch (WeirException e) {
      assertThat(e.getMessage()).startsWith("t.yml");
      assertThat(e.exitCode()).isEqualTo(ExitCode.INVALID);
    }
  }

  @Provide
  Arbitrary<List<String>> fragments() {
    return Arbitraries.of(
            "columns:\n  a: ",
            "checks:\n- ",
            "{",
            "}",
            "[",
            "]",
            ", ",
            ": ",
            "\n",
            "  ",
            "type: ",
            "checks: ",
            "between: ",
            "unique",
            "in: ",
            "min: ",
            "by: ",
            "key: ",
            "1",
            "-1e999999",
            "a",
            "null",
            "&x ",
            "*x",
            "'",
            "list<",
            "define: ",
            "? ")
        .list()
        .ofMaxSize(10);
  }
}
