package dev.weir.interop.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.core.compat.Compatibility;
import dev.weir.core.compat.CompatibilityLevel;
import dev.weir.core.config.Environment;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractFiles;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.settings.Settings;
import dev.weir.interop.export.ExportedContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProductChangesTest {
  private static final String IN_FILE = "from: {sql_file: t.sql}";
  private static final String QUERY = "select id, dollars(amount) as Total from orders";
  private static final String MACROS = "macros:\n  dollars(cents): cents / 100";
  private static final Environment ENVIRONMENT = new Environment(Map.of("SALT", "s3cret salt"));

  @TempDir Path root;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), text);
  }

  private Path checkout(String name, String settings, String contract, String query)
      throws IOException {
    write(name + "/weir.yml", settings);
    write(name + "/tables/t.sql", query);
    return write(name + "/tables/t.yml", contract);
  }

  private List<String> changes(Path old, Path next) {
    Settings current = Settings.read(root.resolve("new"), EngineSettings.DEFAULT, ENVIRONMENT);
    Compatibility found = ContractComparison.ofFiles(old, next, current, ENVIRONMENT, note -> {});
    assertThat(found.direction())
        .isEqualTo(found.changes().isEmpty() ? CompatibilityLevel.FULL : CompatibilityLevel.NONE);
    return Lists.map(
        found.changes(),
        change -> (change.subject() + ": " + change.change()).replace(root + "/", ""));
  }

  @Test
  void eachCheckoutHasItsOwnQueryAndMacros() throws IOException {
    Path old = checkout("old", MACROS, IN_FILE, QUERY);
    assertThat(changes(old, checkout("new", MACROS, IN_FILE, QUERY))).isEmpty();
    assertThat(
            changes(
                old,
                checkout(
                    "new",
                    MACROS,
                    IN_FILE,
                    "-- c\nSELECT id,dollars( amount )\nAS Total FROM orders;")))
        .isEmpty();
    assertThat(changes(old, checkout("new", MACROS, "from:\n  sql: " + QUERY, ""))).isEmpty();
    assertThat(changes(old, checkout("new", MACROS, IN_FILE, QUERY.replace("Total", "total"))))
        .hasSize(1);
    assertThat(changes(old, checkout("new", MACROS + "0", IN_FILE, QUERY)))
        .containsExactly(
            "query: ... (amount / 100) as Total ... -> ... (amount / 1000) as Total ..."
                + " (weir.yml:2:27, in the macro dollars, called at new/tables/t.sql:1:12)");
    assertThat(
            changes(old, checkout("new", MACROS, "from: {sql_file: t.sql, align: orders}", QUERY)))
        .containsExactly("align: none -> [orders]");
    assertThat(changes(old, checkout("new", MACROS, "from: {files: t.csv}", "")))
        .containsExactly("from: sql -> deliveries");
  }

  @ParameterizedTest
  @ValueSource(strings = {"old.yml", "new/old.yml", "new/tables/old.yml"})
  void aCopyNeverBorrowsTheNewFiles(String copy) throws IOException {
    Path next = checkout("new", MACROS, IN_FILE, QUERY);
    assertThat(changes(next, next)).isEmpty();
    assertThat(changes(write(copy, IN_FILE), next))
        .singleElement()
        .asString()
        .startsWith("query: cannot be compared, because OLD came without its own t.sql.");
    assertThat(changes(write(copy, "from:\n  sql: " + QUERY), next))
        .singleElement()
        .asString()
        .startsWith("macros: cannot be compared, because OLD came without its own dollars(cents).");
    assertThat(
            changes(
                write(copy, "from:\n  sql: select id, (amount / 100) as Total from orders"), next))
        .isEmpty();
  }

  @Test
  void aCopyNeedNotFitTheNewMacros() throws IOException {
    Path next = checkout("new", MACROS, IN_FILE, QUERY);
    assertThat(changes(write("old.yml", "from:\n  sql: select dollars(a, 2)"), next))
        .singleElement()
        .asString()
        .startsWith("query: ");
  }

  @Test
  void aChangedMacroChangesChecksAndComputedColumns() throws IOException {
    String contract =
"""
columns:
  a: int
  b: {type: double, compute: dollars(a)}
checks:
  - holds: dollars(a) > 0
""";
    Path old = checkout("old", MACROS, contract, "");
    assertThat(changes(old, checkout("new", MACROS.replace(" / ", "/"), contract, ""))).isEmpty();
    assertThat(changes(old, checkout("new", MACROS + " + length('${env:SALT}')", contract, "")))
        .containsExactly(
            "b: compute: (a / 100) -> (a / 100 + length('${env:SALT}'))",
            "holds: its definition changed: dollars(a) > 0 must hold");
  }

  @Test
  void anExportNeedsNoMacrosAndHasNoSecrets() throws IOException {
    Path file =
        checkout(
            "new",
            MACROS + " + length('${env:SALT}')",
            "checks: [{holds: dollars(a) > 0, where: dollars(b) > 0}]",
            "");
    Contract contract =
        ContractReader.read(
            file, "t.yml", ContractFiles.definitionsFor(file, null, ENVIRONMENT), node -> node);
    ExportedContract export = ExportedContract.of(contract, "odcs");
    assertThat(export.text())
        .contains("(a / 100 + length(", "(b / 100 + length(")
        .doesNotContain("s3cret");
    assertThat(export.notes()).anyMatch(note -> note.contains("environment variable"));
  }
}
