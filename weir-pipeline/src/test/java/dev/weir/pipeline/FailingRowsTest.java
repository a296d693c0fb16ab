package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.fixture.QueryRows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the listing of the rows that failed a check. */
class FailingRowsTest {
  private final PipelineProject project;

  FailingRowsTest(@TempDir Path folder) {
    project = new PipelineProject(folder);
  }

  private List<String> rows(String table, String check) {
    return csv(project.failingRows(table, check));
  }

  private static List<String> csv(CallResult<QueryRows> result) {
    assertThat(result.exits(0).err()).isEmpty();
    return result.value().csv().lines().toList();
  }

  @Test
  void showsEveryFailingRowOfTheBlockedDelivery() {
    project.contract("orders", ProjectFolder.ORDERS + "checks: [{row_count: {min: 1}}]\n");
    project.orders(1, "0,10");
    project.run(0);
    assertThat(rows("orders", "amount_between")).containsExactly("delivery,line,id,amount");
    project.orders(2, IntStream.range(0, 50).mapToObj(id -> id + ",-1").toArray(String[]::new));
    project.run(1).says(" rows orders amount_between --delivery 2");
    project.status().exits(1).says(" rows orders amount_between --delivery 2");
    assertThat(rows("orders", "amount_between")).hasSize(51).endsWith("2,51,49,-1");
    assertThat(rows("orders", "id_unique")).containsExactly("delivery,line,id,amount", "2,2,0,-1");
    assertThat(csv(project.failingRows("orders", "id_unique", 1L))).hasSize(1);
    project.failingRows("orders", "row_count").exits(2).says("has no failing rows");
    project.failingRows("orders", "amount_betwen").exits(2).says("'amount_between'?");
    project.failingRows("order", "records").exits(2).says("'orders'?");
    project.failingRows("orders", "records", 7L).exits(2).says("no delivery 7");
  }

  @Test
  void showsWhatWasQuarantinedOrWarnedOfInPublishedDeliveries() {
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.csv'}
        max_invalid: 5
        columns:
          id: {type: int, checks: [{unique: true, on_fail: quarantine, max_failures: 9}]}
          amount:
            type: int
            sensitive: true
            checks:
              - {between: {min: 0}, on_fail: quarantine, max_failures: 9}
              - {name: small, between: {max: 50}, on_fail: warn}
        checks:
          - {name: large, sql: 'select id from orders where amount > 50', on_fail: warn}
        """);
    project.contract(
        "doubled",
        """
        from: {sql: 'select id, amount * 2 as twice from orders'}
        checks: [{name: low, holds: twice < 150, on_fail: warn}]
        """);
    project.orders(1, "1,60", "", "2,-1", "=x,1");
    project.orders(2, "1,5", "2,80", "3,3,3");
    project.run(0);
    assertThat(rows("orders", "amount_between"))
        .containsExactly("delivery,line,id,amount", "1,4,2,-1");
    assertThat(rows("orders", "small")).endsWith("1,2,1,60", "2,3,2,80").hasSize(3);
    assertThat(rows("orders", "id_unique")).endsWith("2,2,1,5").hasSize(2);
    assertThat(rows("orders", "large")).containsExactlyInAnyOrder("delivery,id", "2,1", "2,2");
    assertThat(rows("doubled", "low")).containsExactly("id,twice", "2,160");
    List<String> records = rows("orders", "records");
    assertThat(records).hasSize(3).startsWith("delivery,line,raw,errors");
    assertThat(records.get(1)).startsWith("1,5,\"'=x,1\"");
    assertThat(records.get(2)).startsWith("2,4,\"3,3,3\"");
  }

  @Test
  void namesTheEntryOfAZip() throws IOException {
    project.contract("orders", ProjectFolder.ORDERS.replace(".csv", ".zip"));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int part = 1; part <= 2; part++) {
        zip.putNextEntry(new ZipEntry(part + ".csv"));
        zip.write(("id,amount\n" + part + ",-1\n").getBytes(UTF_8));
      }
    }
    project.write("inbox/1/orders.zip", bytes.toByteArray());
    project.run(1);
    List<String> rows = rows("orders", "amount_between");
    assertThat(rows).hasSize(3).startsWith("delivery,line,file,id,amount");
    assertThat(rows.get(2)).startsWith("1,2,").contains("2.csv");
  }

  @Test
  void judgesChildrenAgainstTheParentsThatTheyMet() {
    project.contract("orders", ProjectFolder.ORDERS);
    project.contract(
        "lines",
        """
        from: {files: 'inbox/*/lines.csv'}
        columns:
          line: {type: int, checks: [{name: parent, references: orders.id, max_failures: 1}]}
        """);
    project.orders(1, "1,10");
    project.deliver(1, "lines", "line", "1", "2");
    project.run(0);
    project.orders(2, "2,10");
    project.run(0);
    assertThat(rows("lines", "parent")).containsExactly("delivery,_weir_line,line", "1,3,2");
    project.orders(3, "3,10");
    project.deliver(3, "lines", "line", "3", "8", "9");
    project.run(1);
    assertThat(rows("lines", "parent")).endsWith("4,3,8", "4,4,9").hasSize(3);
  }
}
