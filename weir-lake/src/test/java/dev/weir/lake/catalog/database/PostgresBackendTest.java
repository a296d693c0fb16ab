package dev.weir.lake.catalog.database;

import static dev.weir.core.ExitCode.INVALID;
import static dev.weir.lake.TestLake.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.ExitCode;
import dev.weir.core.Scratch;
import dev.weir.lake.TestLake;
import dev.weir.testkit.PostgresServer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresBackendTest {
  private final PostgresServer.Database database = PostgresServer.newDatabase();
  @TempDir Path temp;
  private TestLake lake;

  @BeforeEach
  void nameTheCatalog() {
    lake = new TestLake(temp.resolve("project"));
    lake.use(database);
  }

  @Test
  void everySpellingNamesTheSameCatalog() {
    lake.configure("catalog: " + database.uri().replace("-", "%2D"));
    lake.publish(1);

    lake.configure(
        "catalog: {url: '" + database.jdbcUrl() + "', user: weir, password: '${env:SECRET}'}");
    lake.setEnvironment(Map.of("SECRET", PostgresServer.PASSWORD));
    lake.write(writer -> assertThat(writer.lake.history().latestRelease()).isEqualTo(1));
    lake.configure("catalog: ${env:SECRET}");
    lake.setEnvironment(Map.of("SECRET", database.uri().replace("postgresql:", "postgres:")));
    lake.write(writer -> assertThat(writer.lake.history().latestRelease()).isEqualTo(1));

    assertThat(lake.path("catalog.db")).doesNotExist();
    assertThat(lake.path("catalog.id")).content().doesNotContain(PostgresServer.PASSWORD);
  }

  @ParameterizedTest
  @CsvSource({
    "postgresql://weir:hunter2@127.0.0.1:PORT/NAME, COULD_NOT_RUN, password authentication failed",
    "postgresql://weir:hunter2/x@127.0.0.1:PORT/NAME, COULD_NOT_RUN, password authentication"
        + " failed",
    "jdbc:postgresql://127.0.0.1:99999/NAME?password=hunter2, INVALID, is malformed",
    "mysql://weir:hunter2@127.0.0.1/NAME, INVALID, must be a PostgreSQL URL"
  })
  void badSettingIsExplainedWithoutItsPassword(String url, ExitCode exitCode, String message) {
    lake.configure(
        "catalog: " + url.replace("PORT", "" + database.port()).replace("NAME", database.name()));

    assertRefused(lake::create, exitCode, "weir.yml:1", message).hasMessageNotContaining("hunter2");
  }

  @Test
  void secondLakeNeedsASchemaOfItsOwn() {
    lake.publish(1);
    TestLake other = new TestLake(temp.resolve("other"));
    other.use(database);

    assertRefused(other::create, INVALID, "belongs to another lake");
    assertRefused(other::latestRelease, INVALID, "belongs to another lake");

    database.execute("create schema other");
    other.configure("catalog: " + database.uri() + "?currentSchema=other");
    other.publish(7);
    assertThat(other.ids("orders")).containsExactly(7L);
    assertThat(lake.ids("orders")).containsExactly(1L);
  }

  @Test
  void catalogCannotChangeUnderALake() {
    lake.publish(1);

    lake.configure("");
    assertRefused(lake::create, INVALID, "has its catalog in PostgreSQL");
    PostgresServer.Database empty = PostgresServer.newDatabase();
    lake.use(empty);
    assertRefused(lake::create, INVALID, "has data, but", "is empty");
    assertThat(empty.column("select 1 from pg_tables where schemaname = 'public'")).isEmpty();
    lake.use(database);
    assertThat(lake.ids("orders")).containsExactly(1L);

    Scratch.deleteTree(lake.path(""));
    assertRefused(lake::create, INVALID, "not there on this machine");
    lake.configure("");
    lake.create();
    lake.use(database);
    assertRefused(lake::create, INVALID, "has its catalog in catalog.db");
  }
}
