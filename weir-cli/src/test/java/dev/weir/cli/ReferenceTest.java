package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Json;
import dev.weir.core.WeirException;
import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.config.Node;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.reference.ContractSchema;
import dev.weir.core.reference.ReferencePage;
import dev.weir.core.text.JsonSchemaMatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Here rather than in core, because the reference needs every kind of {@code from}. */
class ReferenceTest {
  private static final Path ROOT = Path.of("..");
  private static final Predicate<String> SCHEMA =
      JsonSchemaMatch.read(Node.scalar("schema", Node.Kind.TEXT, ContractSchema.json())).compile();

  @Test
  void thePageIsCurrent() throws IOException {
    requireCurrent("docs/reference.md", ReferencePage.markdown());
  }

  @Test
  void theSchemaIsCurrent() throws IOException {
    requireCurrent("docs/contract.schema.json", ContractSchema.json());
  }

  private static void requireCurrent(String name, String generated) throws IOException {
    Path file = ROOT.resolve(name);
    if (System.getProperty("weir.regenerate") != null) {
      Files.writeString(file, generated);
    }
    assertThat(file)
        .as("%s is stale. Run: mvn verify -Dweir.regenerate", name)
        .usingCharset("UTF-8")
        .hasContent(generated);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "examples/shop",
        "weir-analysis/src/main/resources/dev/weir/analysis/profile/starter"
      })
  void theSchemaAcceptsTheShippedContracts(String project) throws IOException {
    try (Stream<Path> files = Files.list(ROOT.resolve(project).resolve("tables"))) {
      List<Path> contracts = files.toList();
      assertThat(contracts).isNotEmpty();
      for (Path contract : contracts) {
        assertThat(fits(Files.readString(contract))).as(contract.toString()).isTrue();
      }
    }
  }

  @Test
  void theSchemaAcceptsEveryExample() {
    assertThat(CheckRegistry.types().values().stream().flatMap(type -> type.examples().stream()))
        .allMatch(example -> fits("checks:\n  - " + example.yaml().replace("\n", "\n    ")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "columns: {a: int, b: , c: {checks: not_null}}",
        "columns: {a: {checks: [{not_null: true, enabled: false}, {unique: , name: 7}]}}",
        "columns: {a: {checks: [{format: email, mostly: 0.9}, {in: [1, x, null], by: a}]}}",
        "columns: {a: {checks: [{json_schema: '{}'}, {json_schema: {schema: {type: object}}}]}}",
        "{missing: [NULL, n/a], max_invalid: 0.5%, key: a, checks: [{unique: [a, b]}]}",
        "from: {files: a.csv, delimiter: tab, settle: 0}"
      })
  void theSchemaAcceptsWhatTheReaderDoes(String contract) {
    read(contract);
    assertThat(fits(contract)).isTrue();
  }

  @Test
  void theSchemaAcceptsChecksOfOnesOwn() {
    assertThat(
            fits(
                """
                suite: orders.json
                define:
                  whole_packs: {description: No loose items, params: [size], holds: 'a % 6 = 0'}
                columns:
                  a: {checks: [whole_packs, {whole_packs: {size: 6}, on_fail: warn}]}
                """))
        .isTrue();
    assertThat(fits("define: {whole_packs: {description: No loose items}}")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "colums: {a: int}",
        "from: {files: a.csv, delimeter: ';'}",
        "from: {files: a.csv, sql: select 1}",
        "columns: {a: {tpye: int}}",
        "columns: {a: {checks: [{between: {minimum: 1}}]}}",
        "columns: {a: {checks: [{between: {column: a, min: 1}}]}}",
        "columns: {a: {checks: [{format: e-mail}]}}",
        "columns: {a: {checks: [{json_schema: {type: object}}]}}",
        "columns: {a: {checks: [matches]}}",
        "checks: [{not_null: a, on_fial: warn}]",
        "checks: [{not_null: a, on_fail: wran}]",
        "checks: [{not_null: a, unique: a}]",
        "checks: [{not_null: a, mostly: 99}]",
        "checks: [{between: {min: 1}}]",
        "checks: [{name: nothing}]",
        "checks: [not_null]"
      })
  void theSchemaRefusesWhatTheReaderDoes(String contract) {
    assertThatThrownBy(() -> read(contract)).isInstanceOf(WeirException.class);
    assertThat(fits(contract)).isFalse();
  }

  private static void read(String contract) {
    var unused = ContractReader.read("data", YamlParser.parse(contract, "data.yml"), contract);
  }

  private static boolean fits(String contract) {
    return SCHEMA.test(Json.compact(YamlParser.parse(contract, "data.yml").plain()));
  }
}
