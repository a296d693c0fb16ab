package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** The kept lake of format 1 has a SQLite catalog, so this one is made by taking format 2 back. */
class PostgresMigrationTest extends ProjectTest {
  private static final String ADDED_TABLES =
      "weir_spellings, weir_bases, weir_moments, weir_removed_rows, weir_checksums, weir_damage,"
          + " weir_markings, weir_lineage, weir_contents, weir_file_times, weir_corrections,"
          + " weir_parts";

  @Test
  void readersChangeNothingAndTheFirstRunMigrates() throws SQLException {
    var unused = project.usePostgres();
    project.orders(1, "1,10");
    project.run(0);
    project.alterCatalog(
        "DROP TABLE " + ADDED_TABLES + "; UPDATE weir_lake SET format_version = 1");
    assertThat(project.ids()).containsExactly("1");
    project.weir("status", "--ready").exits(0);
    assertThat(formatVersion()).isEqualTo(1);

    project.write("inbox/1_copy/orders.csv", project.read("inbox/1/orders.csv"));
    project.orders(2, "2,20");
    project.run(0);
    assertThat(formatVersion()).isEqualTo(2);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  private int formatVersion() throws SQLException {
    try (Connection catalog = DriverManager.getConnection(project.catalogUrl());
        Statement statement = catalog.createStatement();
        ResultSet lake = statement.executeQuery("SELECT format_version FROM weir_lake")) {
      assertThat(lake.next()).isTrue();
      return lake.getInt(1);
    }
  }
}
