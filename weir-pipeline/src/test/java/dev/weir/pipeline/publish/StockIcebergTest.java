package dev.weir.pipeline.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.fixture.StockIceberg;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads the lake as another engine would, with none of Weir's classes. */
class StockIcebergTest extends OrdersFixture {

  private JdbcCatalog open() {
    return StockIceberg.open(project);
  }

  @BeforeEach
  void publishTwice() {
    project.contract("fixed", "from: {sql: 'select 1 as one'}");
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, "2,20", "3,30");
    project.run(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "text|v|a/../b;;ü ' x|a/../b;null;ü ' x",
        "decimal(5,2)|v|1.5;-2;0|1.50;-2.00;0.00",
        "boolean|v|true;;false|true;null;false",
        "date|v|1970-01-03;1969-12-31;|2;-1;null",
        "date|year(v)|1971-01-03;1969-12-31;1971-12-31|1;-1",
        "timestamp|day(v)|1970-01-02 23:59:59;1970-01-02 00:00:00;1969-12-31 23:00:00|1;-1",
        "timestamptz|month(v)|1970-02-01T00:30:00+01:00;1970-02-01T00:30:00Z;1970-01-05T00:00:00Z|0;1"
      })
  void eachFileHasOnePartitionThatOtherEnginesCanTrust(
      String type, String by, String values, String partitions) throws IOException {
    project.contract(
        "parts",
        "from: {files: 'inbox/*/parts.csv'}\npartition_by: [one, '"
            + by
            + "']\ncolumns: {one: int, v: '"
            + type
            + "'}\n");
    project.deliver(1, "parts", "one,v", "1," + values.replace(";", "\n1,"));
    project.run(0);
    assertThat(project.rows("select * from parts")).hasSize(3);
    try (JdbcCatalog catalog = open();
        var tasks =
            catalog.loadTable(TableIdentifier.of("tables", "parts")).newScan().planFiles()) {
      assertThat(tasks)
          .extracting(task -> String.valueOf(task.file().partition().get(1, Object.class)))
          .containsExactlyInAnyOrder(partitions.split(";"));
    }
  }

  @Test
  void partitionsCanChangeAndTheirColumnsBeRetyped() {
    project.contract("orders", ProjectFolder.ORDERS + "partition_by: amount\n");
    project.orders(3, "4,40", "5,50");
    project.run(0);
    project.contract(
        "orders",
        project.read("tables/orders.yml").replace("amount: {type: int", "amount: {type: bigint"));
    project.orders(4, "6,5000000000");
    project.run(0);
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.csv'}
        partition_by: amount
        columns: {id: int, amount: text}
        """);
    project.replay("orders").exits(0);
    project.contract(
        "orders",
        "from: {files: 'inbox/*/orders.csv'}\ncolumns: {id: int}\nextra_columns: ignore\n");
    project.replay("orders").exits(0);
    for (int release = 4; release <= 6; release++) {
      assertThat(project.rows("select id from orders", release)).hasSize(6);
    }
    project.rollback(4).exits(0);
    project.contract(
        "orders",
        ProjectFolder.ORDERS.replace("amount: {type: int", "amount: {type: bigint")
            + "load: merge\nkey: id\npartition_by: amount\n");
    project.orders(5, "4,41", "6,61");
    project.run(0);
    project.clean(1).exits(0);
    assertThat(project.rows("select amount from orders order by id"))
        .containsExactly("10", "20", "30", "41", "50", "61");
  }

  @Test
  void tooManyPartitionsAreRefused() {
    project.contract("orders", ProjectFolder.ORDERS + "partition_by: id\n");
    project.orders(3, IntStream.range(10, 5_100).mapToObj(id -> id + ",1").toArray(String[]::new));
    project.run(2).says("5,090 partitions, and the limit is 5,000");
  }

  @Test
  void everyTableHasEveryReleaseAsATag() {
    try (JdbcCatalog catalog = open()) {
      for (String name : List.of("tables.orders", "tables.fixed", "quarantine.orders")) {
        assertThat(catalog.loadTable(TableIdentifier.parse(name)).refs())
            .containsOnlyKeys("main", "release_1", "release_2");
      }
      Table orders = catalog.loadTable(TableIdentifier.of("tables", "orders"));
      assertThat(orders.snapshot("release_1").summary()).containsEntry("total-records", "1");
      assertThat(orders.currentSnapshot().summary()).containsEntry("total-records", "3");
    }
  }

  @Test
  void anotherWritersChangeIsNeverPublished() {
    try (JdbcCatalog catalog = open()) {
      catalog
          .loadTable(TableIdentifier.of("tables", "orders"))
          .newDelete()
          .deleteFromRowFilter(Expressions.alwaysTrue())
          .commit();
    }
    project.run(0);
    project.status().exits(3).says("Something other than Weir wrote to orders");
    project.orders(3, "4,40");
    project.contract("fixed", "from: {sql: 'select 2 as two'}");
    project.run(3).says("Something other than Weir wrote to orders", "tag release_2");
    assertThat(project.ids()).containsExactly("1", "2", "3");
    assertThat(project.rows("from fixed")).containsExactly("2");
    project.replay("orders").exits(0);
    assertThat(StockIceberg.records(project, "tables.orders", 4)).isEqualTo(4);
  }

  /** Returns the row counts of the files that another engine would open. */
  private List<Long> opened(String table, Expression filter) {
    try (JdbcCatalog catalog = open()) {
      List<Long> rows = new ArrayList<>();
      catalog
          .loadTable(TableIdentifier.parse(table))
          .newScan()
          .filter(filter)
          .planFiles()
          .forEach(task -> rows.add(task.file().recordCount()));
      return rows;
    }
  }

  @Test
  void otherEnginesSkipFilesByTheirBoundsAndLoseNoRow() {
    project.contract(
        "kinds",
        """
        from: {files: 'inbox/*/kinds.csv'}
        columns:
          i: int
          l: bigint
          small: decimal(5,2)
          middle: decimal(15,2)
          large: decimal(30,2)
          day: date
          at: timestamp
          zoned: timestamptz
          a "b".c: text
          flag: boolean
          d: double
          secret: {type: text, sensitive: true}
        """);
    String header = "i,l,small,middle,large,day,at,zoned,\"a \"\"b\"\".c\",flag,d,secret";
    String longText = "😀".repeat(40);
    project.deliver(
        1,
        "kinds",
        header,
        "-7,-5000000000,-1.5,-1.5,-1.5,1969-12-31,1969-12-31"
            + " 23:59:59.5,1970-01-01T00:30:00+01:00,ｚ,false,1,ann",
        "3,3,2.5,2.5,2.5,1970-01-05,1970-01-05 00:00:00,1970-01-05T00:00:00Z,"
            + longText
            + ",false,2,bob");
    project.deliver(
        2,
        "kinds",
        header,
        "9,9,9,9,9,2026-01-01,2026-01-01 00:00:00,2026-01-01T00:00:00Z,a,true,2,cy");
    project.deliver(3, "kinds", header, ",,,,,,,,,,,dee", ",,,,,,,,,,,eve", ",,,,,,,,,,,fay");
    project.run(0);

    Map<String, List<Object>> firstNight =
        Map.of(
            "i", List.of(-7, 3),
            "l", List.of(-5_000_000_000L, 3L),
            "small", List.of(new BigDecimal("-1.50"), new BigDecimal("2.50")),
            "middle", List.of(new BigDecimal("-1.50"), new BigDecimal("2.50")),
            "large", List.of(new BigDecimal("-1.50"), new BigDecimal("2.50")),
            "day", List.of("1969-12-31", "1970-01-05"),
            "at", List.of("1969-12-31T23:59:59.5", "1970-01-05T00:00:00"),
            "zoned", List.of("1969-12-31T23:30:00Z", "1970-01-05T00:00:00Z"),
            "a \"b\".c", List.of("ｚ", longText),
            "flag", List.of(false));
    firstNight.forEach(
        (column, ends) -> {
          for (Object end : ends) {
            assertThat(opened("tables.kinds", Expressions.equal(column, end)))
                .as(column)
                .containsExactly(2L);
          }
          assertThat(opened("tables.kinds", Expressions.lessThan(column, ends.get(0))))
              .as(column)
              .doesNotContain(2L);
          assertThat(opened("tables.kinds", Expressions.isNull(column))).containsExactly(3L);
        });
    assertThat(opened("tables.kinds", Expressions.greaterThan("d", 5.0))).hasSize(2);
    assertThat(opened("tables.kinds", Expressions.equal("secret", "zed"))).hasSize(3);
  }

  @Test
  void boundsCoverEveryRowGroupAndNoSensitiveColumnOfAProduct() {
    project.contract(
        "many",
        """
        from: {sql: 'select if(range < 130000, null, range) as n, range as s from range(300000)'}
        columns: {s: {sensitive: true}}
        """);
    project.run(0);
    for (long n : List.of(129_999L, 130_000L, 299_999L, 300_000L)) {
      assertThat(opened("tables.many", Expressions.equal("n", n)))
          .hasSize(n == 130_000 || n == 299_999 ? 1 : 0);
    }
    assertThat(opened("tables.many", Expressions.equal("s", -1L))).hasSize(1);
  }

  @Test
  void aRetypedColumnGetsANewId() {
    project.contract(
        "orders",
        "from: {files: 'inbox/*/orders.csv'}\ncolumns: {id: int, amount: 'decimal(9,2)'}");
    project.replay("orders").exits(0);
    try (JdbcCatalog catalog = open()) {
      Table orders = catalog.loadTable(TableIdentifier.of("tables", "orders"));
      var before = orders.schemas().get(orders.snapshot("release_2").schemaId());
      assertThat(orders.schema().findField("id")).isEqualTo(before.findField("id"));
      assertThat(before.findField(orders.schema().findField("amount").fieldId())).isNull();
    }
    assertThat(project.rows("select sum(amount) from orders", 2)).containsExactly("60");
    assertThat(opened("tables.orders", Expressions.equal("amount", new BigDecimal("30.00"))))
        .containsExactly(2L);
  }

  @Test
  void aColumnMayHaveTheNameThatIcebergGivesAPartition() {
    String contract =
        """
        from: {files: 'inbox/*/parts.csv'}
        partition_by: [year(a), month(b)]
        columns: {a: date, b: date, a_year: int\
        """;
    project.contract("parts", contract + "}");
    project.deliver(1, "parts", "a,b,a_year", "2026-01-01,2026-01-01,2026");
    project.run(0);
    project.contract("parts", contract + ", b_month: int}");
    project.deliver(2, "parts", "a,b,a_year,b_month", "2027-01-01,2027-01-01,2027,1");
    project.run(0);
    assertThat(project.rows("select a_year from parts order by 1")).containsExactly("2026", "2027");
    assertThat(opened("tables.parts", Expressions.equal("b", "2027-01-01"))).hasSize(1);
  }
}
