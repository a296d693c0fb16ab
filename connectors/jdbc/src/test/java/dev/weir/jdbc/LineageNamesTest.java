package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Progress;
import dev.weir.core.origin.Origin;
import dev.weir.core.project.Project;
import dev.weir.pipeline.fixture.OrdersFixture;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineageNamesTest extends OrdersFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgresql://me:hush@127.0.0.1:1/db?x=hush | Orders           | postgres://127.0.0.1:1 db.public.orders
          {host: 127.0.0.1, port: 1, database: db}   | sales."A.b"      | postgres://127.0.0.1:1 db.sales.A.b
          {url: "jdbc:mysql://127.0.0.1:1/db"}       | Orders           | mysql://127.0.0.1:1 db.Orders
          ${env:URL}                                 | sales.orders     | weir shop.sales.orders
          """)
  void lineageNamesADatabasesTableWithoutItsSecrets(String connection, String table, String name) {
    project.write("weir.yml", "connections:\n  shop: " + connection);
    project.contract("orders", "from: {database: {connection: shop, table: '" + table + "'}}");
    Project read = Project.read(project.settings(Progress.NONE));
    Origin.Name found =
        read.contract("orders").origin().lineageName(read.settings(), "orders").orElseThrow();
    assertThat(Objects.requireNonNullElse(found.server(), "weir") + " " + found.name())
        .isEqualTo(name);
  }
}
