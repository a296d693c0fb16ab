package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.notify.fixture.WebhookReceiver;
import dev.weir.pipeline.fixture.Poll;
import dev.weir.testkit.PostgresServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests {@code weir run --follow} as a process of its own. */
class FollowTest extends FollowerFixture {
  private final WebhookReceiver hook = new WebhookReceiver();

  @AfterEach
  void closeHook() {
    hook.close();
  }

  private void awaitLog(String text) {
    Poll.until(() -> log().contains(text) || !follower.isAlive());
    assertThat(log()).contains(text);
  }

  private String get(String path) {
    Matcher address = Pattern.compile("http://127.0.0.1:[0-9]+").matcher(log());
    assertThat(address.find()).isTrue();
    try {
      HttpURLConnection request =
          (HttpURLConnection) URI.create(address.group() + path).toURL().openConnection();
      int status = request.getResponseCode();
      try (InputStream body = status == 200 ? request.getInputStream() : request.getErrorStream()) {
        return status + " " + new String(body.readAllBytes(), UTF_8);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void followsTopicsFilesAndContractsUntilItIsStopped() throws IOException {
    project.write("weir.yml", "retention: {keep: 1}\nnotify: {webhook: '" + hook.url() + "'}");
    project.contract("clicks", topic.from() + CLICKS);
    project.contract("orders", CommandLineProject.ORDERS);
    project.orders(1, "1,1");
    project.run(0);
    topic.send("{'id': 1}");
    follow("--listen", "0");
    awaitLog("release 2 clicks");
    Poll.until(() -> get("/health").startsWith("200 {\"status\":\"ok\",\"release\":2"));
    assertThat(get("/metrics"))
        .contains(
            "weir_table_rows{project=\"project\",table=\"clicks\"} 1", "weir_topic_lag_messages");

    project.orders(2, "2,-1");
    awaitLog("BLOCKED orders");
    for (int release = 3; release <= 5; release++) {
      topic.send("{'id': " + release + "}");
      awaitLog("release " + release + " clicks");
    }
    assertThat(get("/health")).startsWith("503").contains("\"blocked\":[\"orders\"]");
    assertThat(log()).containsOnlyOnce("BLOCKED orders.");
    assertThat(project.rows("select count(distinct run) from quality.results where delivery = 3"))
        .containsExactly("1");
    project.weir("sql", "from orders", "--release", "1").exits(2).says("has expired");

    project.contract("orders", CommandLineProject.ORDERS + "colums: 1");
    awaitLog("the project is followed as it was");
    topic.send("{'id': 6}");
    awaitLog("release 6 clicks");
    project.contract("orders", CommandLineProject.ORDERS.replace("min: 0", "min: -1"));
    awaitLog("release 7 orders");

    topic.send("{'id': 8}");
    project.run(0);
    follower.destroy();
    assertThat(follower.onExit().join().exitValue()).as(log()).isZero();
    assertThat(project.run(0).out()).doesNotContain("did not finish");
    assertThat(project.rows("select id from clicks order by id"))
        .containsExactly("1", "3", "4", "5", "6", "8");
    assertThat(hook.each("/summary"))
        .containsExactlyInAnyOrder(
            "project: orders is blocked",
            "project: runs fail because of tables/orders.yml:5",
            "project: orders is no longer blocked",
            "project: runs work again");
  }

  @Test
  @Tag("slow")
  @Tag("streams")
  void outlastsALostCatalogAndReadsDatabases() throws IOException {
    PostgresServer.Database database = project.usePostgres();
    project.write(
        "weir.yml",
        project.read("weir.yml") + "connections: {shop: '" + database.jdbcUrlWithLogin() + "'}");
    project.alterCatalog("CREATE TABLE stock AS SELECT 1 AS id");
    project.contract("stock", "from: {database: {connection: shop, table: stock}}");
    project.contract("clicks", topic.from() + CLICKS);
    follow("--listen", "0", "--poll", "500ms");
    awaitLog("release 1 stock");
    project.alterCatalog("ALTER TABLE weir_lock RENAME TO away");
    topic.send("{'id': 1}");
    Poll.until(() -> get("/health").contains("failing"));
    project.alterCatalog("ALTER TABLE away RENAME TO weir_lock; INSERT INTO stock VALUES (2)");
    awaitLog("That has passed");
    Poll.until(() -> project.rows("select count(*) from stock").equals(List.of("2")));
    assertThat(clicks()).containsExactly("1|null");
  }

  @Test
  void itsOptionsNeedIt() {
    project.contract("clicks", topic.from());
    project.weir("run", "--listen", "1").exits(2).says("need --follow");
    project.weir("run", "--follow", "--listen", "70000").exits(2).says("--listen: expected a port");
  }

  @Test
  @Tag("slow")
  void aQuietTopicBecomesLateAndRecoversWithItsNextMessage() throws IOException {
    project.write("weir.yml", "notify: {webhook: '" + hook.url() + "'}");
    project.contract("clicks", topic.from() + CLICKS + "due: {every: 8s}");
    topic.send("{'id': 1}");
    follow("--listen", "0");
    Poll.until(() -> !hook.taken.isEmpty());
    assertThat(get("/metrics")).contains("weir_table_late{project=\"project\",table=\"clicks\"} 1");
    assertThat(project.read("lake/docs/index.html")).contains("clicks is late");
    assertThat(log()).containsOnlyOnce("clicks is late");

    topic.send("{'id': 2}");
    Poll.until(() -> hook.taken.size() > 1);
    assertThat(hook.each("/event")).startsWith("late", "recovery");
  }

  @Test
  @Tag("slow")
  void followsOnlyASelectionAndRebuildsItOnce() throws IOException {
    project.contract("clicks", topic.from() + CLICKS);
    project.contract("orders", CommandLineProject.ORDERS);
    project.contract("other_clicks", topic.from() + CLICKS);
    project.contract("total", "from: {sql: select count(*) as n from clicks}");
    topic.send("{'id': 1}");
    project.run(0);
    project.orders(1, "1,-1");

    follow("total", "--rebuild", "--listen", "0");
    awaitLog("release 2 total");
    topic.send("{'id': 2}");
    awaitLog("release 3 total");

    assertThat(log()).containsOnlyOnce("The run includes clicks");
    assertThat(get("/health")).startsWith("200");
    assertThat(project.releases()).hasSize(3);
    assertThat(project.rows("select n from total")).containsExactly("2");
    assertThat(project.states("orders")).isEmpty();
    assertThat(project.states("other_clicks")).hasSize(1);
  }

  @Test
  @Tag("slow")
  void aNewTableOfADroppedNameReadsItsTopicFromTheStart() throws IOException {
    project.contract("orders", CommandLineProject.ORDERS);
    project.contract("clicks", topic.from() + CLICKS);
    topic.send("{'id': 1}");
    project.run(0);
    Files.delete(project.root().resolve("tables/clicks.yml"));
    project.weir("drop", "clicks").exits(0);
    topic.send("{'id': 2}");
    project.contract("clicks", topic.from() + CLICKS);

    project.run(0);

    assertThat(project.rows("select id from clicks order by id")).containsExactly("1", "2");
  }

  @Test
  @Tag("slow")
  void goesOnAfterAnAcceptanceAndWithoutATableThatIsDropped() throws IOException {
    project.contract("orders", CommandLineProject.ORDERS);
    project.contract("weather", "from: {files: 'inbox/*/weather.csv'}");
    project.orders(1, "1,-1");
    project.deliver(1, "weather", "degrees", "7");
    follow("orders", "weather", "--listen", "off");
    awaitLog("BLOCKED orders");
    project.weir("accept", "1", "--reason", "known").exits(0);
    Files.delete(project.root().resolve("tables/weather.yml"));
    project.weir("drop", "weather").exits(0);
    project.orders(2, "2,1");
    awaitLog("release 4 orders");
    project.weir("sql", "from weather").exits(2).says("was dropped");
  }
}
