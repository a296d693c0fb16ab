package dev.weir.notify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.ProjectFolder;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportFilesTest extends NotifyFixture {
  @Test
  void countersGrowOnceForEachDelivery() {
    project.contract("orders", ProjectFolder.ORDERS + "max_invalid: 1");
    project.write("weir.yml", "notify: [{prometheus: metrics/weir.prom}]");
    project.orders(1, "1,5", "x,5", "2,5");
    project.orders(2, "3,-5", "4,5");
    project.run(1);
    project.run(1);
    assertThat(metrics())
        .contains(
            "records_delivered_total 5",
            "records_loaded_total 2",
            "records_quarantined_total 1",
            "records_failed_total 2",
            "batches_delivered_total 2",
            "batches_failed_total 1",
            "checks_failed_total 1",
            "table_blocked 1");

    project.contract(
        "orders", ProjectFolder.ORDERS.replace("min: 0", "min: -9") + "max_invalid: 1");
    project.run(0);
    project.replay("orders").exits(0);
    project.run(0);
    assertThat(metrics())
        .contains(
            "records_delivered_total 5",
            "records_loaded_total 4",
            "records_quarantined_total 1",
            "batches_failed_total 1",
            "table_blocked 0",
            "table_rows 4",
            "release 3");
    assertThat(project.read("metrics/weir.prom"))
        .contains(
            "# TYPE weir_records_loaded_total counter\nweir_records_loaded_total{project=\""
                + project.root().getFileName()
                + "\",table=\"orders\"} 4\n");
  }

  @Test
  void aDeleteIsCountedOnceUnlessItIsSuperseded() {
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.csv'}
        load: merge
        key: id
        delete_when: amount < 0
        columns: {id: int, amount: int}
        """);
    project.write("weir.yml", "notify: [{prometheus: metrics/weir.prom}]");
    project.orders(1, "1,5", "2,5", "3,5");
    project.orders(2, "1,-1", "2,-1", "2,6");
    project.run(0);
    project.orders(3, "3,-1");
    project.run(0);
    project.replay("orders").exits(0);
    project.run(0);

    assertThat(metrics())
        .contains("records_deleted_total 2", "records_loaded_total 7", "table_rows 1");
  }

  private List<String> metrics() {
    return project
        .read("metrics/weir.prom")
        .lines()
        .map(line -> line.replaceAll("^weir_|\\{.*}", ""))
        .toList();
  }

  @Test
  void aFileThatCannotBeWrittenKeepsTheVerdict() {
    project.contract("orders", ProjectFolder.ORDERS);
    project.write("weir.yml", "notify: [{junit: weir.yml/x.xml}, {junit: good.xml}]");
    project.orders(1, "1,5");
    project.run(0).says("Cannot write");
    assertThat(project.read("good.xml")).contains("id_unique");
    project.run(0);
    assertThat(project.read("good.xml")).contains("<testcase name=\"nothing new\"");
  }
}
