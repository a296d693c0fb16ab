package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.notify.fixture.WebhookReceiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests how the commands call weir-notify, whose own tests cover the rest. */
class NotifyCommandTest extends CommandLineFixture {
  @AutoClose private final WebhookReceiver hook = new WebhookReceiver();

  @Test
  void aRunThatCannotStartAlertsOnceForEachCauseAndLeavesNoGreenReport() throws IOException {
    project.contract("orders", "owner: shop-team\n" + CommandLineProject.ORDERS);
    project.write(
        "weir.yml",
        "notify: [{webhook: 'U', owners: shop-team}, {webhook: 'U', on: block}, {junit: j.xml}]"
            .replace("U", hook.url()));
    project.orders(1, "1,5");
    project.run(0);

    project.contract("returns", CommandLineProject.ORDERS + "zanzibar: 1");
    hook.answer(404);
    project.run(2).says("zanzibar", "status 404");
    project.run(2);
    project.weir("run", "--junit", project.root() + "/own.xml").exits(2);
    assertThat(List.of(project.read("j.xml"), project.read("own.xml")))
        .allSatisfy(xml -> assertThat(xml).contains("errors=\"1\"", "zanzibar"));

    Files.delete(project.root().resolve("tables/returns.yml"));
    Path catalog = project.root().resolve("lake/catalog.db");
    byte[] whole = Files.readAllBytes(catalog);
    Files.writeString(catalog, "no database ".repeat(100));
    project.run(3);
    Files.write(catalog, whole);
    project.run(0);
    project.run(0);

    assertThat(hook.each("/event")).containsExactly("failure", "failure", "recovery");
    assertThat(hook.each("/summary"))
        .containsExactly(
            "project: runs fail because of tables/returns.yml:5",
            "project: runs fail",
            "project: runs work again");
    assertThat(hook.taken.toString()).doesNotContain("zanzibar");
  }

  @Test
  void junitTellsFailuresFromErrorsAndSkipsWhatWasHeld() throws Exception {
    project.contract(
        "orders",
        CommandLineProject.ORDERS
            + """
            checks:
              - {name: "a <b> & \\"c\\" \\x01 \\uFFFF", holds: "('x' || id)::int > 0"}
              - {row_count: {min: 5}, on_fail: warn}
            """);
    project.orders(1, "1,-5");
    project.orders(2, "2,5");
    Path file = project.root().resolve("out/junit.xml");
    project.weir("run", "--junit", file.toString()).exits(3);
    assertThat(at(file, "concat(/*/@tests, /*/@failures, /*/@errors, //testsuite[2]/@skipped)"))
        .isEqualTo("6111");
    assertThat(at(file, "//failure/../@name")).isEqualTo("amount_between");
    assertThat(at(file, "//error/../@name")).isEqualTo("a <b> & \"c\" \\u0001 \uFFFD");
    assertThat(at(file, "//system-out"))
        .isEqualTo("warned: the number of rows must be at least 5; found 1");

    project
        .weir(
            "check",
            project.root() + "/inbox/2/orders.csv",
            "--suite",
            project.root() + "/tables/orders.yml",
            "--junit",
            file.toString())
        .exits(3);
    assertThat(at(file, "concat(/*/@tests, /*/@failures, /*/@errors)")).isEqualTo("501");
  }

  private static String at(Path xml, String path) throws Exception {
    return XPathFactory.newInstance()
        .newXPath()
        .evaluate(
            path, DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(xml.toFile()));
  }

  @Test
  @Tag("slow")
  void aRunOfSomeTablesEndsOnlyTheFailureOfSuchARun() {
    project.write("weir.yml", "notify: {webhook: '" + hook.url() + "'}");
    project.contract("orders", CommandLineProject.ORDERS);
    project.contract("weather", "from: {files: 'inbox/*/weather.csv'}");
    project.orders(1, "1,5");
    project.run(0);
    for (List<String> failing : List.of(List.of("run"), List.of("run", "weather+"))) {
      project.contract("weather", "zanzibar: 1");
      project.weir(failing.toArray(String[]::new)).exits(2);
      project.contract("weather", "from: {files: 'inbox/*/weather.csv'}");
      project.weir("run", "orders").exits(0);
      assertThat(hook.each("/event")).last().isEqualTo("failure");
      project.weir(failing.toArray(String[]::new)).exits(0);
      assertThat(hook.each("/event")).last().isEqualTo("recovery");
    }
    project.weir("run", "ordres").exits(2);
    project.weir("run", "orders").exits(0);
    assertThat(hook.each("/event")).hasSize(6).last().isEqualTo("recovery");
  }
}
