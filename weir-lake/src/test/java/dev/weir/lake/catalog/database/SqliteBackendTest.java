package dev.weir.lake.catalog.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteBackendTest {
  @Test
  void copyForAReaderHasEveryCommitAndTakesNoWrite(@TempDir Path folder) throws SQLException {
    SqliteBackend backend = new SqliteBackend(folder.resolve("catalog.db"));
    try (Connection writer = backend.connect()) {
      CatalogDatabase.execute(writer, "CREATE TABLE numbers AS SELECT 7");
      try (Connection reader = backend.connectToCopy();
          Statement statement = reader.createStatement()) {
        CatalogDatabase.execute(writer, "DELETE FROM numbers");
        // A catalog of format 1 is read through temporary tables.
        statement.execute("CREATE TEMPORARY TABLE added (n INT)");
        try (ResultSet rows = statement.executeQuery("SELECT * FROM numbers")) {
          assertThat(rows.next()).isTrue();
          assertThat(rows.getInt(1)).isEqualTo(7);
        }
        assertThatThrownBy(() -> statement.execute("DELETE FROM numbers"))
            .isInstanceOfSatisfying(
                SQLException.class, e -> assertThat(backend.explain(e)).contains("may only read"));
      }
    }
  }
}
