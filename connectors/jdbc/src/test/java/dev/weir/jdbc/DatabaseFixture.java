package dev.weir.jdbc;

import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.testkit.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A project with the connection {@code shop} to a new database of a real PostgreSQL. */
abstract class DatabaseFixture {
  final PostgresServer.Database shop = PostgresServer.newDatabase();
  PipelineProject project;

  @BeforeEach
  void connect(@TempDir Path folder) {
    project = new PipelineProject(folder, Map.of("SHOP_PASSWORD", PostgresServer.PASSWORD));
    project.write(
        "weir.yml",
        "connections:\n  shop:\n    url: %s\n    user: %s\n    password: ${env:SHOP_PASSWORD}\n"
            .formatted(shop.jdbcUrl(), PostgresServer.USER));
  }

  /** A contract for the database's table of the same name. */
  void table(String name, String... lines) {
    project.contract(
        name,
        "from: {database: {connection: shop, table: " + name + "}}\n" + String.join("\n", lines));
  }

  /** The number of records in each of a table's deliveries. */
  List<String> delivered(String table) {
    return project.rows(
        "select delivered from quality.deliveries where table_name = '"
            + table
            + "' order by delivery");
  }
}
