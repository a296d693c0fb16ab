package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.notify.fixture.WebhookReceiver;
import dev.weir.testkit.PostgresServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresCatalogTest {
  @Nested
  class Safety extends LakeSafetyTest {
    @Override
    void chooseCatalog() {
      project.usePostgres();
    }
  }

  @Nested
  class Reports extends ProjectTest {
    @Test
    void historyDocsAndAlertsKeepTheirStateThere() {
      project.usePostgres();
      project.contract(
          "orders", TempProject.ORDERS + "checks: [{change: {metric: row_count, max: 1}}]");
      project.contract("copy", "from: {sql: select * from orders}\nchecks: [anomaly: row_count]");
      try (WebhookReceiver hook = new WebhookReceiver()) {
        project.write(
            "weir.yml",
            project.read("weir.yml")
                + "\nnotify: [{webhook: '"
                + hook.url()
                + "', retries: 0}, {prometheus: weir.prom}]");
        project.orders(1, "1,10");
        assertThat(project.run(0).err()).isEmpty();
        project.orders(2, "2,10", "3,10", "4,10");
        hook.answer(500);
        project.run(1).says("expected at most 2", "could not send");
        project.orders(2, "2,10");
        assertThat(project.run(0).says("1 of the 7 earlier values").err()).isEmpty();
        assertThat(hook.each("/event")).containsExactly("block", "recovery");
      }
      assertThat(project.read("weir.prom")).containsPattern("records_delivered_total.*orders.* 5");
      assertThat(project.weir("docs").exits(0).err()).isEmpty();
      assertThat(project.read("lake/docs/runs/2.html")).contains("orders is blocked");
    }
  }

  @Nested
  class Setting extends ProjectTest {
    private final PostgresServer.Database database = PostgresServer.newDatabase();

    private void name(TempProject which, String catalog) {
      which.write("weir.yml", "catalog: " + catalog);
    }

    private TempProject.Result runWith(String secret) {
      return TempProject.command(Map.of("SECRET", secret), "run", "-C", project.root().toString());
    }

    @Test
    void everySpellingNamesTheSameCatalog() {
      project.orders(1, "1,10");
      name(project, database.uri().replace("-", "%2D"));
      project.run(0);
      name(project, "{url: '" + database.jdbcUrl() + "', user: weir, password: '${env:SECRET}'}");
      runWith(PostgresServer.PASSWORD).exits(0).says("Readers see release 1");
      name(project, "${env:SECRET}");
      runWith(database.uri().replace("postgresql:", "postgres:"))
          .exits(0)
          .says("Readers see release 1");
      assertThat(project.root().resolve("lake/catalog.db")).doesNotExist();
      assertThat(project.read("lake/catalog.id")).doesNotContain(PostgresServer.PASSWORD);
    }

    @ParameterizedTest
    @CsvSource({
      "postgresql://weir:hunter2@127.0.0.1:PORT/NAME, 3, password authentication failed",
      "postgresql://weir:hunter2/x@127.0.0.1:PORT/NAME, 3, password authentication failed",
      "jdbc:postgresql://127.0.0.1:99999/NAME?password=hunter2, 2, is malformed",
      "mysql://weir:hunter2@127.0.0.1/NAME, 2, must be a PostgreSQL URL"
    })
    void badSettingIsExplainedWithoutItsPassword(String url, int exit, String message) {
      name(project, url.replace("PORT", "" + database.port()).replace("NAME", database.name()));
      assertThat(project.run(exit).says("weir.yml:1", message).err()).doesNotContain("hunter2");
    }

    @Test
    void secondLakeNeedsASchemaOfItsOwn() {
      name(project, database.uri());
      project.orders(1, "1,10");
      project.run(0);
      TempProject other = new TempProject(temp.resolve("other"));
      other.contract("orders", TempProject.ORDERS);
      other.orders(1, "7,70");
      name(other, database.uri());
      for (String command : List.of("run", "status")) {
        other.weir(command).exits(2).says("belongs to another lake");
      }
      database.execute("create schema other");
      name(other, database.uri() + "?currentSchema=other");
      other.run(0);
      assertThat(other.ids()).containsExactly("7");
      assertThat(project.ids()).containsExactly("1");
    }

    @Test
    void catalogCannotChangeUnderALake() {
      name(project, database.uri());
      project.orders(1, "1,10");
      project.run(0);
      project.write("weir.yml", "");
      project.run(2).says("has its catalog in PostgreSQL");
      PostgresServer.Database empty = project.usePostgres();
      project.run(2).says("has data, but", "is empty");
      assertThat(empty.column("select 1 from pg_tables where schemaname = 'public'")).isEmpty();
      name(project, database.uri());
      assertThat(project.ids()).containsExactly("1");

      Scratch.deleteTree(project.root().resolve("lake"));
      project.run(2).says("not there on this machine");
      project.write("weir.yml", "");
      project.run(0);
      name(project, database.uri());
      project.run(2).says("has its catalog in catalog.db");
    }

    @Test
    void manifestsOddBytesAndRedactionAreStoredAsInSqlite() {
      name(project, database.uri());
      String contract = TempProject.ORDERS.replace("csv'}", "csv', manifest: m.json}");
      project.contract("orders", contract);
      for (String night : List.of("a", "B")) {
        project.write(
            "inbox/" + night + "/orders.csv",
            "id,amount\n" + (night.equals("B") ? "1,10" : "2,-7731") + "\n");
        project.write("inbox/" + night + "/m.json", "{\"files\": [{\"name\": \"orders.csv\"}]}");
      }
      project.run(1);
      assertThat(project.ids()).containsExactly("1");
      project.contract("orders", contract.replace("amount: {", "amount: {sensitive: true, "));
      project.run(1).says("no longer show values");
      assertThat(database.column("select outcome from weir_outcomes"))
          .isNotEmpty()
          .noneMatch(outcome -> outcome.contains("-7731"));
      project.write("inbox/a/m.json", "{\"files\": [{\"name\": \"a\\u0000b\"}]}");
      project.run(1);
    }
  }
}
