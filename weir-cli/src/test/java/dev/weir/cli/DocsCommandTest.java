package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the commands write, publish and open the Data Docs. */
class DocsCommandTest extends CommandLineFixture {
  private static final String PEOPLE =
      """
      from: {files: 'inbox/*/orders.csv'}
      max_invalid: 1
      columns: {id: int, name: text, pay: int}
      checks:
        - {name: short, length: {column: name, max: 3}, by: name, on_fail: warn}
        - {name: modest, max: {column: pay, max: 5}, on_fail: warn}
        - {name: asked, sql_value: {query: select max(pay) from orders, max: 5}, on_fail: warn}
        - {name: steady, change: {metric: modest, max: 0}, on_fail: warn}
      """;

  @ParameterizedTest
  @CsvSource({"run", "run --no-docs", "docs"})
  void aColumnThatBecomesSensitiveLeavesEveryPageAndItsPublishedCopy(String command)
      throws IOException {
    project.write("weir.yml", "docs: {publish: site}");
    project.contract("orders", PEOPLE);
    project.contract("top", "from: {sql: 'select max(name) as who, max(pay) as most from orders'}");
    project.contract("copy", "from: {sql: select * from top}");
    project.deliver(1, "orders", "id,name,pay", "1,zanzibar,7654321", "2,zanzibar,zanzibar");
    project.run(0);
    project.deliver(2, "orders", "id,name,pay", "3,zanzibar,7654322");
    project.run(0);
    assertThat(project.read("site/runs/1.html") + project.read("site/tables/top.html"))
        .contains("zanzibar", "7654321", "7,654,322");

    project.contract(
        "orders",
        PEOPLE.replace(
            "name: text, pay: int",
            "name: {type: text, sensitive: true}, pay: {type: int, sensitive: true}"));
    assertThat(project.weir(command.split(" ")).exits(0).err()).isEmpty();
    for (String folder : List.of("lake/docs", "site")) {
      assertThat(project.files(folder)).hasSizeGreaterThan(6);
      for (Path file : project.files(folder).keySet()) {
        assertThat(Files.readString(file))
            .as(file.toString())
            .doesNotContain("zanzibar", "765432", "7,654");
      }
    }
    assertThat(
            new String(Files.readAllBytes(project.root().resolve("lake/docs/runs/1.html")), UTF_8))
        .contains("modest");
  }

  @Test
  void publishingLeavesOthersFilesAloneAndIsTriedAgain() throws IOException {
    project.write("weir.yml", "docs: {publish: site}");
    project.write("site/index.html", "mine");
    project.write("site/notes.txt", "mine");
    project.orders(1, "1,5");
    project.run(0).says("it has index.html, which Weir did not write");
    project.weir("docs").exits(2);
    assertThat(project.read("site/index.html")).isEqualTo("mine");

    Files.delete(project.root().resolve("site/index.html"));
    project.run(0);
    project.orders(2, "2,5");
    Files.createDirectory(project.root().resolve("site/runs/2.html"));
    project.run(0).says("The Data Docs are not up to date");
    Files.delete(project.root().resolve("site/runs/2.html"));
    assertThat(project.run(0).err()).isEmpty();
    for (String name : List.of("index", "runs", "runs/1", "runs/2", "tables/orders")) {
      assertThat(project.read("site/" + name + ".html"))
          .isEqualTo(project.read("lake/docs/" + name + ".html"));
    }
    assertThat(project.read("site/notes.txt")).isEqualTo("mine");
    project
        .weir("docs", "--publish", project.root() + "/lake/tables")
        .exits(2)
        .says("outside the lake");
  }

  @Test
  void openStartsTheBrowserOrSaysHowToNameIt() throws IOException {
    project.weir("docs").exits(2).says("To create it: weir -C ");
    project.run(0);
    Path seen = project.root().resolve("seen");
    Path browser =
        project.write(
            "browser",
            "#!/bin/sh\necho \"$1\" > '"
                + seen
                + ".tmp' && mv '"
                + seen
                + ".tmp' '"
                + seen
                + "'\n");
    String[] command = {"docs", "--open", "-C=" + project.root()};
    CommandLineProject.command(Map.of("BROWSER", browser.toString()), command)
        .exits(3)
        .says("Set BROWSER");
    assertThat(browser.toFile().setExecutable(true)).isTrue();
    CommandLineProject.command(Map.of("BROWSER", browser.toString()), command).exits(0);
    ProcessHandle.current()
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains(browser.toString()))
        .forEach(child -> child.onExit().join());
    assertThat(Files.readString(seen))
        .isEqualTo(project.root().resolve("lake/docs/index.html").toUri() + "\n");
  }

  @Test
  void checkWritesItsResultAsOnePage() {
    project.orders(1, "1,-5");
    project
        .weir(
            "check",
            project.root() + "/inbox/1/orders.csv",
            "--suite",
            project.root() + "/tables/orders.yml",
            "--html",
            project.root() + "/out/result.html")
        .exits(1);
    Document page = Jsoup.parse(project.read("out/result.html"));
    assertThat(page.select("h1").text()).endsWith("orders.csv failed");
    assertThat(page.select(".samples tbody tr").eachText()).containsExactly("2 -5");
  }

  @Test
  void eachCommandThatChangesTheLakeUpdatesThePagesUnlessToldNotTo() {
    project.orders(1, "1,5");
    project.run(0);
    project.orders(2, "2,5");
    project.weir("run", "--no-docs").exits(0);
    assertThat(project.root().resolve("lake/docs/runs/2.html")).doesNotExist();

    assertThat(project.weir("rollback", "1").exits(0).err()).isEmpty();
    assertThat(project.read("lake/docs/tables/orders.html")).contains("Undone");
    project.weir("skip", "2").exits(0);
    assertThat(project.read("lake/docs/tables/orders.html")).contains("Skipped");
    project.write("lake/docs/runs/1.html", "old");
    project.weir("docs").exits(0).says("index.html");
    assertThat(project.read("lake/docs/runs/1.html")).contains("Release 1 was published");
  }
}
