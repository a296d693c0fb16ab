package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.ExitCode;
import dev.weir.core.result.ProjectStatus;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests where contracts are found, and which of their keys are refused. */
class ProjectLayoutTest {
  private static final String TOTAL = "from: {sql: 'select count(*) as n from orders'}\n";

  private final PipelineProject project;

  ProjectLayoutTest(@TempDir Path folder) {
    project = new PipelineProject(folder);
    project.contract("orders", ProjectFolder.ORDERS);
    project.orders(1, "1,10");
  }

  @Test
  void contractsAreFoundInSubfoldersAndThroughLinksButSuitesAndHiddenOnesAreNot()
      throws IOException {
    project.write("tables/marts/sales/total.YAML", TOTAL + "suite: gx.yml\n");
    project.write(
        "tables/marts/sales/gx.yml",
        "expectations: [{type: expect_column_values_to_be_between, kwargs: {column: n, max_value:"
            + " 1}}]");
    project.write("tables/.old/orders.yml", "broken: [");
    project.write("shared/linked.yml", TOTAL);
    Path tables = project.root().resolve("tables");
    Files.createSymbolicLink(tables.resolve("shared"), Path.of("../shared"));
    Files.createSymbolicLink(tables.resolve("again"), Path.of("shared"));
    Files.createSymbolicLink(tables.resolve("marts/loop"), Path.of(".."));
    project.run(0);
    assertThat(project.rows("select total.n, linked.n from total, linked")).containsExactly("1|1");

    project.orders(2, "2,10");
    project.run(1).says("change tables/marts/sales/total.YAML");
    project.status().says("change tables/marts/sales/total.YAML");
    project.write("tables/old/Orders.yml", ProjectFolder.ORDERS);
    project.run(2).says("tables/old/Orders.yml: another contract, tables/orders.yml,");
  }

  @Test
  void tableWhoseContractIsGoneIsShownAndKeepsNoOtherFromBeingReady() throws IOException {
    project.contract("total", TOTAL);
    project.run(0);
    Files.move(
        project.root().resolve("tables/total.yml"), project.root().resolve("tables/total.bak"));
    project.run(0).says("total: Its contract is gone");
    ProjectStatus status =
        project.readiness().exits(0).says("no_contract total", "drop total").value();
    assertThat(status.readiness(List.of("total"))).isEqualTo(ExitCode.DATA_FAILED);
    assertThat(project.docs()).contains("Tables without a contract", "drop total");
    project.readiness("orders").exits(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {from: {sql: from orders}, load: append}                   | 'load' has no effect on a product
          {from: {sql: from orders}, load: merge}                    | 'load' has no effect on a product
          {from: {sql: from orders}, redelivery: replace}            | 'redelivery' has no effect
          {from: {sql: from orders}, max_wait: 1d}                   | without 'align'
          {from: {sql: from orders}, extra_columns: block}           | declares no 'columns'
          {from: {sql: from orders}, missing: ['${env:NULLS}']}      | only under 'from'
          {from: {sql: from orders}, checks: [{holds: "'${env:A:-b}' > ''"}]} | only under 'from'
          {from: {files: '*.parquet', delimiter: ';'}}               | 'delimiter' is for CSV files
          {from: {files: '*.CSV.gz', sheet: Orders}}                 | 'sheet' is for workbooks
          """)
  void keyWithoutEffectIsRefused(String contract, String reason) {
    project.write("tables/sub/other.yml", contract);
    project.run(2).says("tables/sub/other.yml:1", reason);
  }

  @Test
  void productMaySayThatItIsReplaced() {
    project.contract("few", "{from: {sql: select count(*) as n from orders}, load: replace}");
    project.run(0);
    project.orders(2, "3,30");
    project.run(0);
    assertThat(project.rows("select n from few"))
        .isEqualTo(project.rows("select count(*) from orders"));
  }
}
