package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that the values of sensitive columns appear in no result, status or page. */
class SensitiveTest extends OrdersFixture {
  private static final String SECRET = "73519";
  private static final String PEOPLE =
      """
      from: {files: 'inbox/*/people.csv'}
      max_invalid: 2
      columns:
        id: int
        name: {type: text, sensitive: true, checks: [{in: [x], on_fail: warn}, {unique: , on_fail: warn}]}
        pay:
          type: int
          sensitive: true
          checks:
            - {min: {max: 1}, on_fail: warn}
            - {max: {min: 1}}
            - {mean: {max: 1}, on_fail: warn}
            - {between: {max: 1}, on_fail: warn}
      checks:
        - {holds: id < 0, by: [name], on_fail: warn}
        - {holds: pay < id, on_fail: warn}
        - {sql: 'select upper(name) as loud, p as whole from people p', on_fail: warn}
      """;

  private void deliver() {
    project.deliver(
        1,
        "people",
        "id,name,pay",
        "1,n73519,73519",
        "2,n73519,73519",
        "3,n73519,x73519",
        "4,n73519,73519,73519");
  }

  /**
   * Returns the text and the JSON of two runs and of the status, the kept results and the pages.
   */
  private String everythingShown(int exit) {
    StringBuilder shown = new StringBuilder();
    shown.append(project.run(exit)).append(project.run(exit)).append(project.status().exits(exit));
    return shown
        .append(project.rows("from quality.results"))
        .append(project.rows("select reason from quality.deliveries"))
        .append(project.docs())
        .toString()
        .replace(temp.toString(), "");
  }

  private void addProducts() {
    project.contract(
        "copy",
        """
        from: {sql: 'select id, upper(name) as label, pay + 0 as wage from people'}
        checks: [{holds: label = '', on_fail: warn}, {holds: id < 0, by: [wage], on_fail: warn}]
        """);
    project.contract(
        "again",
        """
        from: {sql: 'select * from copy'}
        columns: {wage: {checks: [{max: {max: 1}, on_fail: warn}]}}
        """);
  }

  @Test
  void valueAppearsInNoResultButStaysInTheData() {
    project.contract("people", PEOPLE);
    addProducts();
    deliver();
    assertThat(everythingShown(0)).contains("(hidden)").doesNotContain(SECRET);
    assertThat(project.rows("select distinct wage from again")).containsExactly(SECRET);
    assertThat(project.rows("select raw from quarantine.people"))
        .hasSize(2)
        .allMatch(raw -> raw.contains(SECRET));
  }

  @Test
  void declaringItLaterHidesEarlierResults() {
    project.contract("people", PEOPLE.replace("sensitive: true", "sensitive: false"));
    addProducts();
    deliver();
    assertThat(everythingShown(0)).contains(SECRET);
    project.contract("people", PEOPLE);
    assertThat(everythingShown(0)).contains("no longer show values").doesNotContain(SECRET);
  }

  @Test
  void engineErrorInACheckIsHidden() {
    project.contract("people", PEOPLE + "  - {holds: 'name::int > 0'}");
    deliver();
    assertThat(everythingShown(3)).doesNotContain(SECRET);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select name::int as n from people",
        "select error(name) as n from people",
        "select strptime(name, ''%Y'') as n from people",
        "select regexp_matches(''a'', ''('' || name) as n from people"
      })
  void engineErrorInAProductIsHidden(String sql) {
    project.contract("people", PEOPLE);
    project.contract("broken", "from: {sql: '" + sql + "'}");
    deliver();
    assertThat(everythingShown(3)).contains("BLOCKED broken").doesNotContain(SECRET);
  }

  @Test
  void fileWithoutItsHeaderShowsNoValueAsAColumn() {
    project.contract("people", PEOPLE);
    project.deliver(1, "people", "1,n73519,73519", "2,n73519,73519");
    assertThat(everythingShown(1)).doesNotContain(SECRET);
  }

  @Test
  void referenceToASensitiveColumnIsCheckedWithoutShowingIt() {
    project.contract("people", PEOPLE);
    project.contract(
        "orders",
        ProjectFolder.ORDERS + "checks: [{sql: 'select name from people', on_fail: warn}]");
    project.orders(1, "1,1");
    deliver();
    assertThat(everythingShown(0)).doesNotContain(SECRET);
  }

  @Test
  void theParentOfASensitiveColumnIsHidden() {
    String parent = "from: {files: 'inbox/*/people.csv'}\ncolumns: {code: {type: text}}";
    project.contract("people", parent);
    project.contract(
        "visits",
        "from: {files: 'inbox/*/visits.csv'}\n"
            + "columns: {who: {type: text, sensitive: true, checks: [{references: people.code}]}}");
    project.deliver(1, "people", "code", "c73519");
    project.deliver(1, "visits", "who", "c73519");
    assertThat(everythingShown(0)).doesNotContain(SECRET).contains("comes from visits.who");
  }

  @Test
  void keysInsideAStructAreHiddenInOldResultsAndInChecksOfOtherTables() {
    String people =
        """
        from: {files: 'inbox/*/people.jsonl'}
        columns: {contacts: {%s}}
        checks:
          - {of_type: {column: contacts, types: [int]}, on_fail: warn}
          - {mean: {column: contacts, max: 1}, on_fail: warn}
          - {not_null: contacts.absent, on_fail: warn}
          - {sql: 'select contacts.* from people', on_fail: warn}
        """;
    project.contract("people", people.formatted(""));
    project.contract(
        "orders",
        ProjectFolder.ORDERS + "checks: [{sql: 'select contacts.* from people', on_fail: warn}]");
    project.write("inbox/1/people.jsonl", "{\"contacts\": {\"k73519\": \"friend\"}}\n");
    project.orders(1, "1,1");
    assertThat(project.run().exits(0).toString()).contains(SECRET);

    project.contract("people", people.formatted("sensitive: true"));
    assertThat(project.status().toString()).doesNotContain("k" + SECRET);
    project.orders(2, "2,1");
    assertThat(everythingShown(0)).doesNotContain(SECRET).contains("field 1");
  }

  @Test
  void aColumnStaysHiddenWhenItsTableIsRenamed() throws IOException {
    String people = "from: {files: 'inbox/*/people.csv'}\ncolumns: {city: text, code: {%s}}";
    project.contract("people", people.formatted("sensitive: true"));
    project.deliver(1, "people", "city,code", "Oslo,c73519");
    project.run().exits(0);
    Files.delete(project.root().resolve("tables/people.yml"));
    project.contract("persons", people.formatted(""));
    assertThat(everythingShown(0)).doesNotContain(SECRET).contains("Oslo");
  }

  private static final String CONTACTS =
      """
      from: {files: 'inbox/*/people.csv'}
      columns:
        id: int
        email: {type: text, sensitive: true}
        city: {type: text, checks: [{in: [x], on_fail: warn}]}
      """;

  private void deliverContacts(int night) {
    project.deliver(night, "people", "id,email,city", night + ",e73519,Oslo");
  }

  @Test
  void valuesBesideASensitiveColumnAreShownAndTheHiddenSayWhy() {
    project.contract("people", CONTACTS);
    project.contract(
        "totals",
        """
        from: {sql: 'select upper(email) as who, count(*) + 40 as n from people group by 1'}
        checks: [{holds: who = n::text, on_fail: warn}]
        """);
    deliverContacts(1);
    project
        .run(0)
        .says("who = (hidden), n = 41", "who is hidden: comes from people.email", "city = 'Oslo'");
    assertThat(project.docs())
        .contains("hidden: comes from people.email")
        .doesNotContain("e73519", "E73519");
  }

  @Test
  void onlyAnExplicitFalseShowsWhatWasSensitive() {
    String checked = CONTACTS + "checks: [{holds: email = '', on_fail: warn}]";
    project.contract("people", checked);
    deliverContacts(1);
    project.run(0);
    project.contract("people", checked.replace(", sensitive: true", ""));
    deliverContacts(2);
    assertThat(project.run(0).says("people.email, which was sensitive").out())
        .doesNotContain("e73519");
    project.contract("people", checked.replace("true", "false"));
    deliverContacts(3);
    project.run(0).says("e73519");
  }

  @Test
  void declaringItLaterKeepsTheValuesOfOtherColumns() {
    project.contract(
        "people", CONTACTS.replace(", sensitive: true", "") + "checks: [{holds: email = city}]");
    deliverContacts(1);
    project.run(1).says("e73519");
    project.contract("people", CONTACTS);
    project.status().says("email = (hidden), city = 'Oslo'");
  }

  @Test
  void historyIsFollowedByGroupsWhoseLabelsAreHidden() {
    project.contract(
        "people", CONTACTS + "checks: [{change: {metric: row_count, max: 10%}, by: email}]");
    deliverContacts(1);
    project.run(0);
    project.deliver(2, "people", "id,email,city", "2,e73519,Oslo", "3,e73519,Oslo");
    assertThat(project.run(1).says("for email = (hidden): found 2").out()).doesNotContain("e73519");
  }

  @Test
  void keysInsideASensitiveColumnAppearNowhere() {
    project.contract(
        "people",
        """
        from: {files: 'inbox/*/people.jsonl'}
        max_invalid: 1
        columns: {id: int, contacts: {sensitive: true}}
        checks:
          - {sql: 'select unnest(contacts) from people', on_fail: warn}
          - {between: {column: contacts, max: 1}, on_fail: warn}
          - {not_null: contacts.absent, on_fail: warn}
        """);
    project.contract("flat", "from: {sql: 'select id, contacts.* from people'}");
    project.contract("wrong", "from: {sql: 'select contacts.absent from people'}");
    project.write(
        "inbox/1/people.jsonl",
        "{\"id\":1,\"contacts\":{\"k73519\":\"31.12.2026\"}}\n{\"id\":2}\n");
    project.write(
        "inbox/2/people.jsonl",
        "{\"id\":3,\"contacts\":{\"o73519\":\"x\"}}\n{\"id\":4,\"contacts\":null}\n");
    assertThat(everythingShown(2))
        .contains("Declare that column's type")
        .doesNotContain("k73519", "o73519");
    project.contract(
        "people", "from: {files: 'inbox/*/people.jsonl'}\ncolumns: {id: int, contacts: text}");
    project.write("inbox/3/people.jsonl", "{\"id\":5,\"contacts\":null}\n{\"id\":6}\n");
    assertThat(everythingShown(2)).contains("is published as struct and").doesNotContain("k73519");
  }

  @Test
  void folderThatExistedAlreadyBecomesPrivate() throws IOException {
    Path lake = Files.createDirectories(project.root().resolve("lake"));
    Files.setPosixFilePermissions(lake, PosixFilePermissions.fromString("rwxr-xr-x"));
    project.run(0);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(lake)))
        .isEqualTo("rwx------");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "csv | n73519,n73519,x\\n1,2,3",
        "json | {\"a73519\":[{\"id\":1}],\"b73519\":[{\"id\":2}]}"
      })
  void fileThatCannotBeReadHasNoNameQuoted(String format, String text) {
    project.contract("people", CONTACTS.replace("csv", format));
    project.write("inbox/1/people." + format, text.replace("\\n", "\n"));
    assertThat(everythingShown(1)).contains("line 1").doesNotContain(SECRET);
  }
}
