package dev.weir.pipeline.erase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lake.verify.Verification;
import dev.weir.pipeline.RepairRun;
import dev.weir.pipeline.fixture.ErasingProject;
import dev.weir.pipeline.fixture.LakeState;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.fixture.StockIceberg;
import dev.weir.pipeline.publish.TableDrop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EraseTest {
  private static final String CUSTOMERS =
      """
      from: {files: 'inbox/*/customers.csv'}
      load: merge
      key: [id]
      max_invalid: 50%
      partition_by: [town]
      columns:
        id: int
        email: {type: text, checks: [{name: company_mail, matches: '.*@shop.org', on_fail: warn}]}
        town: text
        age: int
      """;
  private static final String ORDERS =
      """
      from: {files: 'inbox/*/orders.csv'}
      columns:
        id: int
        customer: {type: int, checks: [{references: customers.id, on_fail: wait}]}
        note: text
        amount: {type: int, checks: [{between: {min: 0}, on_fail: quarantine, max_failures: 9}]}
      """;
  private static final String REVENUE =
      """
      from:
        sql: select c.town, sum(o.amount) as total, max(upper(c.email)) as contact from customers c join orders o on o.customer = c.id group by 1
      """;
  private static final String[] ANN = {
    "ann@old.org", "ann@new.org", "Annville", "ann's parcel", "ann's refund"
  };

  private ErasingProject project;

  @BeforeEach
  void create(@TempDir Path root) {
    project = new ErasingProject(root);
  }

  private void customers(int night, String... rows) {
    project.deliver(night, "customers", "id,email,town,age", String.join("\n", rows));
  }

  private void orders(int night, String... rows) {
    project.deliver(night, "orders", "id,customer,note,amount", String.join("\n", rows));
  }

  /** Ann moves and changes her address, and has an order and a quarantined one. */
  private void shop() {
    project.contract("customers", CUSTOMERS);
    project.contract("orders", ORDERS);
    project.contract("revenue", REVENUE);
    customers(1, "1,ann@old.org,Annville,30", "2,bob@mail.org,Leeds,40");
    orders(1, "10,1,ann's parcel,5", "11,2,bob's parcel,7");
    project.run(0);
    customers(2, "1,ann@new.org,Leeds,31", "3,cid@mail.org,York,x", "4,dan@shop.org,York,50");
    orders(2, "12,1,ann's refund,-5", "13,2,bob's refund,-7", "14,9,early,1");
    project.run(0);
  }

  @Test
  void takesAllVersionsAndTheirTracesFromEveryRelease() {
    shop();
    var unused = project.docs();
    assertThat(project.traces("ann@old.org"))
        .anyMatch(trace -> trace.contains("tables/customers/metadata"))
        .anyMatch(trace -> trace.contains("tables/revenue/data"))
        .anyMatch(trace -> trace.contains("catalog"))
        .anyMatch(trace -> trace.contains("docs/"));

    project
        .eraseCascading("customers", "email = 'ann@old.org'")
        .exits(0)
        .says(
            "customers: 1 row in the latest release",
            "orders: 1 row in the latest release, 1 record in quarantine",
            "the inbox");

    assertThat(project.docs()).contains("bob@mail.org");
    project.assertGone(ANN);
    assertThat(project.rows("select id from customers", 1)).containsExactly("2");
    assertThat(project.rows("select id from customers order by id")).containsExactly("2", "4");
    assertThat(project.rows("from revenue", 1)).containsExactly("Leeds|7|BOB@MAIL.ORG");
    assertThat(project.rows("from revenue")).containsExactly("Leeds|7|BOB@MAIL.ORG");
    assertThat(project.rows("select line from quarantine.orders order by 1"))
        .containsExactly("3", "4");
    assertThat(project.rows("select email from violations.customers__company_mail"))
        .containsExactly("bob@mail.org");
    assertThat(project.rows("select kind, table_name, reason from quality.decisions"))
        .containsExactly("erase|customers|on request");
    assertThat(StockIceberg.records(project, "tables.customers", 1)).isEqualTo(1);
    assertThat(StockIceberg.records(project, "tables.revenue", 2)).isEqualTo(1);
  }

  @Test
  @Tag("slow")
  void noLaterCommandBringsTheRowsBack() {
    shop();
    project.eraseCascading("customers", "id = 1").exits(0);
    String counts =
        "select delivery, delivered, loaded, quarantined, waiting from quality.deliveries";
    List<String> lowered = project.rows(counts);
    assertThat(project.run(0).value().release()).isNull();

    project.replay("customers", "orders").exits(0);
    assertThat(project.rows(counts)).isEqualTo(lowered);
    project.rollback(1).exits(0);
    assertThat(project.rows("select id from customers")).containsExactly("2");
    project.replay("customers", "orders").exits(0);
    customers(3, "2,bob@mail.org,Hull,41");
    project.run(0);
    project.clean(1).exits(0);

    assertThat(project.rows("from revenue")).containsExactly("Hull|7|BOB@MAIL.ORG");
    project.assertGone(ANN);
  }

  @Test
  void aRefusalAndADryRunChangeNothing() throws IOException {
    shop();
    LakeState before = LakeState.of(project);

    project
        .erase("customers", "id = 1")
        .exits(2)
        .says("1 row of orders references", "weir erase customers --where 'id = 1' --cascade");
    project.erase("revenue", "true").exits(2).says("revenue is a product", "customers");
    project.erase("customer", "true").exits(2).says("There is no table 'customer'", "customers");
    project.erase("customers", "mail = 'x'").exits(2).says("--where", "mail");
    project.erase("customers", "id").exits(2).says("true or false");
    project.erase("customers", "id = ").exits(2).says("the SQL is wrong");
    project.erase("customers", "email::int = 1").says("Nothing was erased");
    project.erase("customers", "id = 99").exits(0).says("NOTHING MATCHES");
    // A record whose age is unreadable is not one that has no age.
    project.erase("customers", "age is null").exits(0).says("NOTHING MATCHES");
    Map<Path, Integer> files = project.files("lake/tables");
    project
        .eraseDryRun("customers", "email like 'ann@%'")
        .exits(0)
        .says("DRY RUN", "id = 1", "orders: 1 row", "revenue:");

    assertThat(project.files("lake/tables")).isEqualTo(files);
    assertThat(LakeState.of(project)).isEqualTo(before);
    assertThat(project.rows("from quality.decisions")).isEmpty();
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(strings = {"Erasing from revenue", "Writing the releases", "Deleting the old"})
  void aSecondCallFinishesOneThatWasStopped(String step) {
    shop();
    project.eraseStoppedAt(step, "customers", "id = 1");
    assertThat(Verification.execute(project.settings()).damage()).isEmpty();
    customers(3, "5,eve@shop.org,Hull,20");
    project.run(0);

    project.eraseCascading("customers", "id = 1").exits(0);

    project.assertGone(ANN);
    assertThat(project.rows("select kind from quality.decisions")).containsExactly("erase");
  }

  @Test
  @Tag("slow")
  void findsAValueThatOnlyAnExpiredReleaseHad() {
    shop();
    project.clean(1).exits(0);

    project.eraseCascading("customers", "town = 'Annville'").exits(0);

    project.assertGone(ANN);
  }

  @Test
  @Tag("slow")
  void reachesRecordsThatWereNeverLoaded() {
    project.contract("customers", CUSTOMERS);
    customers(
        1,
        "1,ann@old.org,Leeds,thirty-odd",
        "2,bob@mail.org,Leeds,40",
        "3,cid@mail.org,York,1",
        "4,dan@mail.org,York,2",
        "1,ann@old.org,Leeds,30,more",
        "5,eve@mail.org,York,3,more");
    project.run(0);
    project.deliver(
        2, "customers", "ident,mail,town,age", "1,ann@old.org,Hull,30", "6,fay@mail.org,Hull,30");
    project.run(1);
    var unused = project.docs();

    project.erase("customers", "email = 'ann@old.org'").exits(0).says("malformed or invalid");

    unused = project.docs();
    project.assertGone("ann@old.org", "thirty-odd");
    assertThat(project.rows("select raw from quarantine.customers"))
        .containsExactly("5,eve@mail.org,York,3,more");
    assertThat(project.traces("fay@mail.org")).isNotEmpty();
  }

  @Test
  @Tag("slow")
  void anOrderThatNowBelongsToAnotherCustomerStays() {
    project.contract("customers", CUSTOMERS);
    project.contract("orders", "load: merge\nkey: [id]\n" + ORDERS);
    customers(1, "1,ann@old.org,Annville,30", "2,bob@mail.org,Leeds,40");
    orders(1, "10,1,ann's parcel,5", "11,2,ann's refund,7");
    project.run(0);
    orders(2, "10,2,passed on,5", "11,1,ann's refund,7");
    project.run(0);

    project.eraseCascading("customers", "id = 1").exits(0);

    project.assertGone(ANN);
    project.replay("orders").exits(0);
    assertThat(project.rows("select id, note from orders")).containsExactly("10|passed on");
  }

  @Test
  @Tag("slow")
  void aProductOfAnEarlierQueryLosesTheRowsWithErasedValues() {
    project.contract("customers", CUSTOMERS);
    project.contract("mailing", "from: {sql: 'select id, upper(email) as address from customers'}");
    project.contract("ages", "from: {sql: 'select sum(age) as years from customers'}");
    customers(1, "1,ann@old.org,Annville,30", "2,bob@mail.org,Leeds,40");
    project.run(0);
    project.contract("mailing", "from: {sql: 'select id, town from customers'}");
    project.contract(
        "ages",
        "from: {sql: 'select sum(age) as years from customers'}\nchecks: [{holds: years > 50}]");
    project.run(0);

    project
        .erase("customers", "id = 1")
        .exits(0)
        .says("mailing could not be built again as release 1 has it", "ages fails a check");

    project.assertGone(ANN);
    assertThat(project.rows("from mailing", 1)).containsExactly("2|BOB@MAIL.ORG");
    assertThat(project.rows("from ages", 1)).containsExactly("40");
    project.run(1);
  }

  @Test
  @Tag("slow")
  void anAlignedProductIsBuiltAsOfItsOwnMark() {
    String load =
        """
        load: merge
        key: [id]
        watermark: day
        delete_when: email = 'gone'
        columns: {id: int, email: text, day: date}
        """;
    project.contract("customers", "from: {files: 'inbox/*/customers.csv'}\n" + load);
    project.contract(
        "visits", "from: {files: 'inbox/*/visits.csv'}\nwatermark: day\ncolumns: {day: date}");
    project.contract(
        "mailing",
        "from: {sql: 'select email from customers, visits', align: [customers, visits]}");
    project.deliver(1, "visits", "day", "2026-03-01");
    project.deliver(
        1, "customers", "id,email,day", "1,ann@old.org,2026-03-01", "2,bob@old.org,2026-03-01");
    project.run(0);
    project.deliver(
        2, "customers", "id,email,day", "1,gone,2026-03-02", "2,bob@new.org,2026-03-02");
    project.run(0);

    project.erase("customers", "email = 'ann@old.org'").exits(0);

    project.assertGone(ANN);
    assertThat(project.rows("from mailing")).containsExactly("bob@old.org");
    assertThat(StockIceberg.records(project, "deleted.customers", 2)).isZero();
  }

  @Test
  @Tag("slow")
  void reachesADroppedTable() throws IOException {
    project.contract("customers", CUSTOMERS);
    project.contract("orders", ProjectFolder.ORDERS);
    customers(1, "1,ann@old.org,Annville,30", "2,bob@mail.org,Leeds,40");
    project.run(0);
    Files.delete(project.root().resolve("tables/customers.yml"));
    var unused = TableDrop.execute(project.settings(), Set.of("customers"), "");

    project.erase("customers", "id = 1").exits(0);

    project.assertGone(ANN);
    project.rollback(1).exits(0);
    assertThat(project.rows("select id from customers")).containsExactly("2");
  }

  @Test
  @Tag("slow")
  void followsAReferenceToAProductAndAListInAnotherTable() {
    project.contract("customers", CUSTOMERS);
    project.contract("active", "from: {sql: 'select id from customers'}");
    project.contract("orders", ORDERS.replace("customers.id", "active.id"));
    project.contract("requests", "from: {files: 'inbox/*/requests.csv'}\ncolumns: {customer: int}");
    customers(1, "1,ann@old.org,Annville,30", "2,bob@mail.org,Leeds,40");
    orders(1, "10,1,ann's parcel,5", "11,2,bob's parcel,7");
    project.deliver(1, "requests", "customer", "1");
    project.run(0);

    project
        .erase("customers", "id in (from requests)")
        .exits(2)
        .says("1 row of orders references rows of active");
    project.eraseCascading("customers", "id in (from requests)").exits(0);

    project.assertGone(ANN);
    assertThat(project.rows("select id from orders")).containsExactly("11");
  }

  @Test
  @Tag("slow")
  void worksOnAPostgresCatalog() {
    var unused = project.usePostgres();
    shop();

    project.eraseCascading("customers", "id = 1").exits(0);

    project.assertGone(ANN);
    assertThat(project.rows("select id from customers", 1)).containsExactly("2");
  }

  @Test
  @Tag("slow")
  void reachesTheFilesOfAFolderAndRecordsThatShareALine() {
    project.contract(
        "customers",
        "{from: {files: 'inbox/*/*.json', delivery: folder}, max_invalid: 60%, columns: {id: int,"
            + " name: text, age: int}}");
    project.write(
        "inbox/1/a.json",
        "[{'id':1,'name':'Annabel','age':'thirtyish'},{'id':2,'name':'Bob','age':'x'}]"
            .replace('\'', '"'));
    project.write(
        "inbox/1/b.json",
        "[{'id':3,'name':'Cid','age':'y'},{'id':1,'name':'Annabel','age':'old'},{'id':1,'name':'Annabel','age':1},{'id':4,'name':'Dan','age':1},{'id':5,'name':'Eve','age':1},{'id':6,'name':'Fay','age':1}]"
            .replace('\'', '"'));
    project.write("inbox/1/_SUCCESS", "");
    project.run(0);

    project.erase("customers", "id = 1").exits(0);

    project.assertGone("Annabel", "thirtyish");
    assertThat(project.rows("select errors[1].value from quarantine.customers order by 1"))
        .containsExactly("x", "y");
    project.replay("customers").exits(0);
    assertThat(project.rows("select id from customers order by 1")).containsExactly("4", "5", "6");
  }

  @Test
  @Tag("slow")
  void reachesCorrectionsGroupsAndMeasuredValues() {
    project.contract(
        "customers",
        """
        from: {files: 'inbox/*/customers.csv'}
        max_invalid: 50%
        columns:
          id: int
          email: text
          town: text
          age: {type: int, checks: [{max: {max: 100}, on_fail: warn}]}
        checks:
          - {row_count: {min: 2}, by: [town], on_fail: warn}
          - {name: large, sql: 'select id, upper(town) as place from customers where age > 100', on_fail: warn}
        """);
    customers(1, "1,ann@old.org,Annville,987654", "2,bob@mail.org,Leeds,40", "1,typo,Leeds,x");
    project.run(0);
    project
        .readmit(
            "customers",
            project.quarantineCsv("customers").replace("1,typo,Leeds,x", "9,ann@old.org,Leeds,3"))
        .exits(0);
    assertThat(project.rows("select id from customers order by 1")).containsExactly("1", "2", "9");
    var unused = project.docs();

    project.erase("customers", "email = 'ann@old.org'").exits(0);

    unused = project.docs();
    project.assertGone("ann@old.org", "Annville", "987654", "987,654", "typo");
    project.replay("customers").exits(0);
    assertThat(project.rows("select id from customers")).containsExactly("2");
  }

  @Test
  @Tag("slow")
  void aRepairRebuildsFilesWithoutTheRows() throws IOException {
    shop();
    project.eraseCascading("customers", "id = 1").exits(0);
    LakeState before = LakeState.of(project);
    for (String table : List.of("customers", "revenue")) {
      for (Path file : project.files("lake/tables/" + table + "/data").keySet()) {
        Files.delete(file);
      }
    }

    var unused = RepairRun.repair(project.settings(), (run, journal) -> {});

    project.assertGone(ANN);
    assertThat(LakeState.of(project).tables()).isEqualTo(before.tables());
  }
}
