package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands keep sensitive values out of profiles, checks of files, errors and old pages. */
class SensitiveCommandTest extends CommandLineFixture {
  private static final String SECRET = "73519";

  @Test
  void aRunThatIsStoppedRemovesPagesOnlyIfTheyShowWhatIsNowHidden() {
    String people = "from: {files: 'inbox/*/people.csv'}\ncolumns: {code: {type: text%s}}";
    project.write("weir.yml", "docs: {publish: site}");
    project.contract("people", people.formatted(""));
    project.deliver(1, "people", "code", "c73519");
    project.weir("run").exits(0);
    project.contract("wrong", "from: {sql: from nowhere}");
    project.weir("run").exits(2);
    assertThat(project.read("site/tables/people.html")).contains(SECRET);

    project.contract("people", people.formatted(", sensitive: true"));
    project.weir("run").exits(2);
    assertThat(project.root().resolve("site/tables/people.html")).doesNotExist();
    assertThat(project.root().resolve("lake/docs/tables/people.html")).doesNotExist();

    project.contract("wrong", "from: {sql: from people}");
    project.weir("run").exits(0);
    assertThat(project.read("site/tables/people.html")).doesNotContain(SECRET);
  }

  @Test
  void fileIsCheckedWithoutValuesWhileTheProjectCannotBeRead() {
    project.contract("people", "columns: [");
    project.deliver(1, "people", "id,email,city", "1,e73519,Oslo");
    Path suite = project.write("suite.yml", "checks: [{holds: email = ''}]");
    assertThat(
            project
                .weir(
                    "check",
                    project.root().resolve("inbox/1/people.csv").toString(),
                    "--suite",
                    suite.toString())
                .exits(1)
                .says("cannot tell what is sensitive")
                .out())
        .doesNotContain("e73519");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ann.lee@mail.test",
        "sk_live_4eC39HqLyjWD",
        "postgresql://u:hunter2@db/x",
        "4111 1111 1111 1111"
      })
  void profileTestsEachValueThatItPrints(String value) {
    Path file = project.write("a.csv", "n,comment\n" + "1,ok\n".repeat(600) + "2," + value + "\n");
    assertThat(
            CommandLineProject.command("profile", file.toString(), "--json")
                .exits(0)
                .says("likely personal")
                .out())
        .doesNotContain(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "notify: ['https://hooks.invalid/T0/pw73519']",
        "notify: https://hooks.invalid/T0/pw73519",
        "notify: [{webhook:https://hooks.invalid/pw73519}]",
        "notify: [{webhook: 'https://hooks.invalid/', headers: Bearer pw73519}]",
        "https://hooks.invalid/T0/pw73519",
        "lake: postgresql://u:pw73519@db/x",
        "docs: {url: 'ftp://u:pw73519@host'}",
        "connections: pw73519",
        "connections: {shop: {url: 'jdbc:none:x', password: *pw73519}}",
        "connections: {shop: {url: 'jdbc:none:x', password: !pw73519!x }}",
        "connections: {shop: {url: 'jdbc:none:x', password: a,pw73519}}",
        "connections: {shop: {url: 'jdbc:none:x', password:pw73519}}",
        "connections: {shop: {url: 'jdbc:none:x', properties: pw73519}}",
        "connections: {shop: {password: a,pw73519,pw73519}}"
      })
  void errorInTheSettingsQuotesNoSecret(String settings) {
    project.write("weir.yml", settings);
    project.contract("people", "from: {database: {connection: shop, table: people}}");
    CommandLineProject.Result result = project.weir("run").says("weir.yml:1");
    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.toString()).doesNotContain("pw73519");
  }

  @Test
  void profileShowsTheParentOfASensitiveColumnOnceItIsDeclaredPublic() {
    String parent = "from: {files: 'inbox/*/people.csv'}\ncolumns: {code: {type: text%s}}";
    project.contract("people", parent.formatted(""));
    project.contract(
        "visits",
        "from: {files: 'inbox/*/visits.csv'}\n"
            + "columns: {who: {type: text, sensitive: true, checks: [{references: people.code}]}}");
    project.deliver(1, "people", "code", "c73519");
    project.deliver(1, "visits", "who", "c73519");
    project.run(0);

    project.contract("people", parent.formatted(", sensitive: false"));
    assertThat(project.weir("profile", "people").toString()).contains(SECRET);
    assertThat(project.weir("profile", "visits").toString()).doesNotContain(SECRET);
  }

  @Test
  void profileShowsNoKeyInsideASensitiveColumn() {
    project.contract(
        "people",
        "from: {files: 'inbox/*/people.jsonl'}\ncolumns: {id: int, contacts: {sensitive: true}}");
    project.write(
        "inbox/1/people.jsonl",
        "{\"id\":1,\"contacts\":{\"k73519\":\"31.12.2026\"}}\n{\"id\":2}\n");
    project.run(0);
    assertThat(project.weir("profile", "people", "--json").exits(0).out())
        .contains("contacts")
        .doesNotContain("k73519");
  }
}
