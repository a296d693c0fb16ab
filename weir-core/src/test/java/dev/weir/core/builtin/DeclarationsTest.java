package dev.weir.core.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclarationsTest {
  private static Contract read(String yaml) {
    return ContractReader.read("data", YamlParser.parse(yaml, "data.yml"), yaml);
  }

  private static String under(String check) {
    return "columns:\n  v:\n    checks:\n      - " + check;
  }

  @Test
  void everyDeclarationHasAnExample() {
    assertThat(CheckRegistry.types().values())
        .filteredOn(type -> type.examples().isEmpty() && !type.needsHistory())
        .extracting(CheckType::name)
        .isEmpty();
  }

  @Test
  void everyExampleIsOfABuiltInCheckAndFillsItsWholeSentence() {
    for (CheckType type : CheckRegistry.builtIn()) {
      for (CheckType.Example example : type.examples()) {
        Check check = read("checks:\n- " + example.yaml()).checks().get(0);
        assertThat(check.is(type.name())).as(type.name()).isTrue();
        assertThat(check.sentence()).doesNotContainPattern("\\{[a-z_]+}");
      }
    }
  }

  @Test
  void anArgumentThatLooksLikeAPlaceholderStaysText() {
    Check check =
        read("checks:\n- in: {column: '{values}', values: ['{column}', $1]}").checks().get(0);
    assertThat(check.sentence()).isEqualTo("{values} must be one of {column}, $1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a like '{start}%'      | {start} stands inside quotes
          "{start}" > 0          | {start} stands inside quotes
          a like $$ {start} $$   | {start} stands inside quotes
          a > 0 -- {start}       | {start} stands inside quotes
          a like {strat}         | {strat} is not one of 'params'. Did you mean 'start'?
          """)
  void aPlaceholderThatCannotBeFilledSafelyIsRefused(String sql, String message) {
    assertThatThrownBy(
            () -> read("define:\n  own:\n    params: {start: value}\n    holds: |\n      " + sql))
        .hasMessageStartingWith("data.yml:4: " + message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          format: emial                              | Did you mean 'email'?
          format: {format: phone, region: UK}        | a two-letter country code
          format: {format: iban, region: GB}         | phone numbers only
          strftime: '%Y-%Q'                          | %Q is not a directive
          json_schema: {schema: {type: whole}}       | /type
          json_schema: '{'                           | not valid JSON
          """)
  void aFaultyArgumentIsAnErrorInTheContract(String check, String message) {
    assertThatThrownBy(() -> read(under(check)))
        .isInstanceOfSatisfying(
            WeirException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.INVALID))
        .hasMessageContainingAll("data.yml:4", message);
  }
}
