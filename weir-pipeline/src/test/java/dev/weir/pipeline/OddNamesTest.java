package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.journal.TableStatistics;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests folders, tables, columns and values whose names need quoting or escaping. */
class OddNamesTest {
  @TempDir Path temp;

  @ParameterizedTest
  @ValueSource(strings = {"two words", "заказы", "id=7", "[1]", "it's \"x\"", "a%20b#c?d*"})
  void foldersMayHaveAnyName(String name) {
    PipelineProject project = new PipelineProject(temp.resolve(name));
    project.contract(
        "orders",
        "from: {files: 'inbox/*/*.csv'}\nmax_invalid: 1\nkey: id\ncolumns: {id: int, amount: int}");
    project.contract("total", "from: {sql: 'select sum(id) as ids from orders'}");
    project.write("inbox/" + name + "/" + name + ".csv", "id,amount\n1,10\n2,x\n");
    project.run(0);
    project.orders(2, "3,30");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "3");
    assertThat(project.rows("select ids, raw from total, quarantine.orders"))
        .containsExactly("4|2,x");
  }

  @ParameterizedTest
  @ValueSource(strings = {"заказы", "Order-Lines", "select", "2026", "quality"})
  void tablesAndColumnsMayHaveOddNames(String table) {
    PipelineProject project = new PipelineProject(temp);
    String contract =
        """
        from: {files: 'inbox/*/t.csv'}
        max_invalid: 1
        columns: {'a b': {type: int, checks: [unique]}, 'цена': int, 'a.b': int, 'it''s': int, 'q"q': int, '[1]': int, filename: int, line: int, raw: int%s}
        """;
    String header = "a b,цена,a.b,it's,\"q\"\"q\",[1],filename,line,raw";
    project.contract(table, contract.formatted(""));
    project.deliver(1, "t", header, "1,2,3,4,5,6,7,8,9", "x,2,3,4,5,6,7,8,9");
    project.run(0);
    project.contract(table, contract.formatted(", 'c.d': int"));
    project.deliver(2, "t", header + ",c.d", "2,2,3,4,5,6,7,8,9,10");
    project.run(0);
    assertThat(project.rows("from \"" + table + "\""))
        .containsExactly("1|2|3|4|5|6|7|8|9|null", "2|2|3|4|5|6|7|8|9|10");
    assertThat(project.rows("select line, errors[1].column from quarantine.\"" + table + "\""))
        .containsExactly("3|a b");
  }

  @Test
  void tableNameWithASpaceIsRefused() {
    PipelineProject project = new PipelineProject(temp);
    project.contract("my orders", ProjectFolder.ORDERS);
    project.run(2).says("tables/my orders.yml", "Rename the file");
  }

  @Test
  void dataCannotDriveTheTerminalOrThePage() {
    PipelineProject project = new PipelineProject(temp);
    project.contract("orders", ProjectFolder.ORDERS);
    project.orders(1, "1,\033[2J<script>");
    assertThat(project.run(1).out()).contains("\\u001b[2J").doesNotContain("\033");
    project.writeDocs(TableStatistics.Effort.QUICK).exits(0);
    assertThat(project.read("lake/docs/runs/1.html"))
        .contains("[2J&lt;script&gt;")
        .doesNotContain("\033");
  }
}
