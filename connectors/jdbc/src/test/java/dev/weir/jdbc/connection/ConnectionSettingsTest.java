package dev.weir.jdbc.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.config.Environment;
import dev.weir.core.config.YamlParser;
import dev.weir.testkit.NeedsPostgres;
import dev.weir.testkit.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@NeedsPostgres
class ConnectionSettingsTest {
  private static final String PASSWORD = "p@ss/w:rd#%+?";
  private static final PostgresServer.Database DATABASE = PostgresServer.newDatabase();

  @BeforeAll
  static void addUser() {
    DATABASE.execute("create user \"an@lyst\" password '" + PASSWORD + "'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgresql://an%40lyst:p%40ss%2Fw%3Ard%23%25+%3F@HOST:PORT/NAME",
        "postgres://an@lyst:${env:SECRET}@HOST:PORT/NAME?sslmode=disable",
        "' postgresql+psycopg2://an%40lyst@HOST:PORT/NAME '",
        "jdbc:postgresql://HOST:PORT/NAME?user=an@lyst",
        "{url: 'postgresql://other:wrong@HOST:PORT/NAME', user: an@lyst, password:"
            + " '${env:SECRET}'}",
        "{jdbc_url: 'jdbc:postgresql://HOST:PORT/NAME', properties: {user: an@lyst}}",
        "{type: postgres, host: HOST, port: PORT, dbname: NAME, username: an@lyst}"
      })
  void takesTheShapesThatPeopleWrite(String yaml) throws SQLException {
    String text =
        yaml.replace("HOST", "127.0.0.1")
            .replace("PORT", "" + DATABASE.port())
            .replace("NAME", DATABASE.name());
    Environment environment =
        new Environment(Map.of(yaml.contains("SECRET") ? "SECRET" : "PGPASSWORD", PASSWORD));
    try (Connection connection =
        new ConnectionSettings(YamlParser.parse(text, "weir.yml"), environment).connect()) {
      assertThat(connection.getMetaData().getUserName()).isEqualTo("an@lyst");
      assertThat(connection.getCatalog()).isEqualTo(DATABASE.name());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mysql://me:hush@HOST/db",
        "postgresql://me:hush@HOST:port/db",
        "host=HOST password=hush",
        "{password: hush}"
      })
  void refusesOthersWithoutRepeatingThem(String yaml) {
    assertThatThrownBy(
            () ->
                new ConnectionSettings(
                    YamlParser.parse(yaml, "weir.yml"), new Environment(Map.of())))
        .hasMessageContainingAll("weir.yml:1", "postgresql://reader")
        .hasMessageNotContaining("hush");
  }

  @Test
  void heedsTheEnvironmentsDemandForTls() {
    ConnectionSettings address =
        new ConnectionSettings(
            YamlParser.parse(DATABASE.uri(), "weir.yml"),
            new Environment(Map.of("PGSSLMODE", "require")));
    assertThatThrownBy(address::connect).hasMessageContaining("does not support SSL");
  }

  @ParameterizedTest
  @CsvSource({
    "jdbc:mariadb://me:hush@HOST/db, Incorrect port value : hush@HOST",
    "jdbc:clickhouse://HOST/db?password=a=hush, Invalid value in pair password=a=hush"
  })
  void repeatsNoPasswordThatADriverQuotes(String url, String said) {
    ConnectionSettings address =
        new ConnectionSettings(YamlParser.parse(url, "weir.yml"), new Environment(Map.of()));
    assertThat(address.failure("", new SQLException(said)))
        .hasMessageContaining("password")
        .hasMessageNotContaining("hush");
  }
}
