package dev.weir.vault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.SelectiveProject;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VaultTest {
  private SelectiveProject project;

  private static final String CUSTOMERS =
      "from: {files: 'inbox/*/customers.csv'}\nload: %s\ncolumns: {id: text, city: text}\n";

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new SelectiveProject(folder);
  }

  private void vault(String table, String yaml) {
    project.contract(table, "from: {vault: {" + yaml + "}}\n");
  }

  private void customers(int night, String... rows) {
    project.deliver(night, "customers", "id,city", String.join("\n", rows));
  }

  private static String hash(String algorithm, String text) throws NoSuchAlgorithmException {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(UTF_8)));
  }

  private List<String> history() {
    return project.rows(
        "select h.id, s.city from sat s join hub h using (customer_hk) order by h.id, s.load_time");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLateFileDoesNotTakeASatelliteBackInTime(boolean inOneRun) {
    project.contract(
        "customers",
        """
        from: {files: 'inbox/*/customers.csv'}
        watermark: day
        columns: {id: text, city: text, day: int}
        """);
    vault("sat", "satellite: customer, of: customers, key: id");
    List<String> nights = List.of("a,Rome,1", "a,Rome,5", "a,Oslo,3", "a,Rome,6");
    for (int night = 0; night < nights.size(); night++) {
      project.deliver(night, "customers", "id,city,day", nights.get(night));
      if (!inOneRun) {
        project.run(0);
      }
    }
    project.run(0);
    assertThat(project.rows("select city, effective_at from sat order by load_time, effective_at"))
        .containsExactly("Rome|1", "Oslo|3", "Rome|5");
  }

  @Test
  void withoutAWatermarkALateFileChangesOnlyTheKeysThatNoLaterFileHas() {
    project.contract(
        "customers", "from: {files: 'inbox/*/customers.csv'}\ncolumns: {id: text, city: text}\n");
    vault("sat", "satellite: customer, of: customers, key: id");
    project.deliver(1, "customers", "id,city", "a,Rome", "b,Bern");
    project.deliver(3, "customers", "id,city", "a,Oslo");
    project.run(0);
    project.deliver(2, "customers", "id,city", "a,Kyiv", "b,Riga");
    project.run(0);
    project.replay("customers").exits(0);
    project.deliver(4, "customers", "id,city", "b,Graz");
    project.run(0);
    assertThat(project.rows("select city from sat order by load_time, city"))
        .containsExactly("Bern", "Rome", "Oslo", "Riga", "Graz");
  }

  @ParameterizedTest
  @CsvSource({"append,true", "merge,true", "merge,false", "replace,true", "replace,false"})
  void aSatelliteHasEachChangeOnceHoweverTheNightsFallIntoRuns(String load, boolean inOneRun) {
    project.contract(
        "customers", CUSTOMERS.formatted(load) + (load.equals("append") ? "" : "key: id\n"));
    vault("hub", "hub: customer, of: customers, key: [id]");
    vault("sat", "satellite: customer, of: customers, key: id");
    List<String> nights =
        List.of("a,Oslo\nb,Bern", "a,Oslo\nb,", "a,Rome\nc,Riga", "a,Oslo\nc,Riga");
    for (int night = 0; night < nights.size(); night++) {
      customers(night, nights.get(night));
      if (!inOneRun) {
        project.run(0);
      }
    }
    project.run(0);
    assertThat(history())
        .containsExactly("a|Oslo", "a|Rome", "a|Oslo", "b|Bern", "b|null", "c|Riga");
    String all = "select * from hub join sat using (customer_hk) order by all";
    List<String> before = project.rows(all);
    project.replay("customers").exits(0);
    assertThat(project.rows(all)).isEqualTo(before);
  }

  @Test
  void keysAreNormalisedAndCannotCollide() throws NoSuchAlgorithmException {
    project.contract(
        "pairs",
        "from: {sql: \"select * from (values ('a|b', 'c'), ('a', 'b|c'), ('a\\\\', '|b'),"
            + " ('a\\\\|', 'b'), (null, 'a'), ('a', null), ('', 'a'), ('\\\\N', 'a'), (' Ёж ',"
            + " 'x'), ('ЁЖ', 'X')) t(x, y)\"}\n");
    vault("hub", "hub: pair, of: pairs, key: [x, y], hash: SHA-1");
    project.run(0);
    assertThat(project.rows("select pair_hk from hub"))
        .hasSize(9)
        .doesNotHaveDuplicates()
        .contains(hash("SHA-1", "ЁЖ|X"), hash("SHA-1", "A\\|B|C"), hash("SHA-1", "\\N|A"));
  }

  @Test
  void everyTypeHasOneSpelling() throws NoSuchAlgorithmException {
    project.contract(
        "all",
        "from: {sql: \"select 7 a, 1.50 b, 0.5::double c, date '2026-01-02' d, timestamp"
            + " '2026-01-02 03:04:05' e, true f, [1, null] g, {'x': 2.0, 'y': ['|']} h\"}\n");
    vault("hub", "hub: all, of: all, key: [a, b, c, d, e, f, g]");
    vault("sat", "satellite: all, of: all, key: a");
    project.run(0);
    assertThat(project.rows("select all_hk from hub"))
        .containsExactly(
            hash("MD5", "7|1.5|0.5|2026-01-02|2026-01-02T03:04:05Z|TRUE|1\\|\\\\N\\|"));
    assertThat(project.rows("select all_hk, h.y[1] from sat"))
        .containsExactly(hash("MD5", "7") + "||");
  }

  @Test
  void hubsLinksAndTheirSatellitesJoin() {
    project.contract("customers", CUSTOMERS.formatted("append"));
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.csv'}
        key: id
        columns: {id: int, buyer: int, amount: int}
        """);
    vault("hub", "hub: customer, of: {customers: id, orders: buyer}");
    vault("hub_order", "hub: order, of: orders");
    vault("link", "link: sale, of: orders, hubs: {order: id, customer: buyer}");
    vault("sat", "satellite: sale, of: orders, hubs: {customer: buyer, order: id}");
    customers(1, "7,Oslo");
    project.deliver(1, "orders", "id,buyer,amount", "1,7,10", "2,8,20", "3,,30");
    project.run(0);
    assertThat(
            project.rows(
                "select o.id, c.id, c.record_source, amount from link join sat using (sale_hk) join"
                    + " hub c using (customer_hk) join hub_order o using (order_hk) order by 1"))
        .containsExactly("1|7|customers|10", "2|8|orders|20", "3|null|orders|30");
  }

  @Test
  void aLateOldVersionIsNoChangeAndAWatermarkOrdersOneDelivery() {
    String contract =
        """
        from: {files: 'inbox/*/customers.csv'}
        watermark: v
        columns: {id: text, city: text, v: int}
        """;
    project.contract("customers", contract + "load: merge\nkey: id\n");
    project.contract("events", contract);
    vault("sat", "satellite: customer, of: customers");
    vault("log", "satellite: customer, of: events, key: id");
    project.deliver(1, "customers", "id,city,v", "a,Riga,4", "a,Oslo,2", "a,Oslo,3");
    project.run(0);
    assertThat(project.rows("select city, effective_at from log order by 2"))
        .containsExactly("Oslo|2", "Riga|4");
    project.deliver(2, "customers", "id,city,v", "a,Rome,1");
    project.run(0);
    assertThat(project.rows("select city from sat")).containsExactly("Riga");
  }

  @Test
  void versionsAreKeptWhileASatelliteIsBlocked() {
    project.contract("customers", CUSTOMERS.formatted("merge") + "key: id\n");
    vault("hub", "hub: customer, of: customers");
    project.contract(
        "sat",
        "from: {vault: {satellite: customer, of: customers}}\nchecks: [{row_count: {max: 1}}]\n");
    for (String city : List.of("Oslo", "Rome", "Riga")) {
      customers(1, "a," + city);
      project.run(city.equals("Oslo") ? 0 : 1);
    }
    vault("sat", "satellite: customer, of: customers");
    project.run(0);
    assertThat(history()).containsExactly("a|Oslo", "a|Rome", "a|Riga");
  }

  @Test
  void aNewColumnChangesOnlyTheKeysThatHaveAValueInIt() {
    project.contract("customers", CUSTOMERS.formatted("replace") + "key: id\n");
    vault("hub", "hub: customer, of: customers");
    vault("sat", "satellite: customer, of: customers");
    customers(1, "a,Oslo", "b,Bern");
    project.run(0);
    project.contract(
        "customers",
        project.read("tables/customers.yml").replace("city: text", "city: text, zip: text"));
    project.deliver(2, "customers", "id,city,zip", "a,Oslo,", "b,Bern,3000");
    project.run(0);
    assertThat(history()).containsExactly("a|Oslo", "b|Bern", "b|Bern");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "hub: customer, of: customers, key: id, hash: sha1|2|its name or hash cannot change",
        "hub: customer, of: customers, key: city|2|its key cannot change",
        "hub: customer, of: customers, key: di|2|Did you mean 'id'",
        "hub: customer, of: customers|2|has no 'key'",
        "link: x, of: customers, hubs: {a: id}|2|two hubs or more",
        "satellite: customer, of: customers, key: id|1|nothing tells which are newer"
      })
  void whatCannotBeBuiltSaysWhy(String yaml, int exit, String message) {
    project.contract("customers", CUSTOMERS.formatted("append"));
    vault("hub", "hub: customer, of: customers, key: id");
    customers(1, "a,Oslo", "A,Rome");
    project.run(0);
    vault(yaml.startsWith("hub") ? "hub" : "other", yaml);
    project.run(exit).says(message);
  }

  @Test
  void keysThatTheSourceTellsApartAreNotMergedUnasked() {
    project.contract("customers", CUSTOMERS.formatted("append") + "key: id\n");
    vault("hub", "hub: customer, of: customers");
    customers(1, "ab,Oslo");
    project.run(0);
    customers(2, "AB,Rome");
    project.run(1).says("differ only in letter case");
    vault("hub", "hub: customer, of: customers, case_sensitive: true");
    project.run(2).says("its case_sensitive cannot change");
    vault("hub", "hub: customer, of: customers, case_sensitive: false");
    project.run(0);
    assertThat(project.rows("select id from hub")).containsExactly("ab");
  }

  @Test
  void tablesOfOneHubHashAlikeAndKeepDoingSo() {
    project.contract("customers", CUSTOMERS.formatted("append") + "key: id\n");
    String hub = "hub: customer, of: customers";
    String satellite = "satellite: customer, of: customers";
    customers(1, "ab,Oslo", "AB,Rome");
    vault("hub", hub + ", case_sensitive: true");
    vault("sat", satellite);
    project.run(2).says("would not join");
    vault("sat", satellite + ", case_sensitive: true");
    project.run(0);
    vault("sat", satellite + ", case_sensitive: true, attributes: [city]");
    project.run(0);
    vault("hub", hub + ", case_sensitive: false");
    vault("sat", satellite + ", case_sensitive: false");
    project.run(2).says("its case_sensitive cannot change");
    assertThat(history()).containsExactlyInAnyOrder("ab|Oslo", "AB|Rome");
  }

  @Test
  void aDeletedKeyKeepsItsHistoryAndMayComeBack() {
    project.contract(
        "customers", CUSTOMERS.formatted("merge\nkey: id\ndelete_when: city = 'gone'"));
    vault("hub", "hub: customer, of: customers");
    vault("sat", "satellite: customer, of: customers");
    customers(1, "a,Rome", "b,Oslo");
    customers(2, "a,gone", "b,gone", "c,gone");
    project.run(0);
    customers(3, "a,Bern");
    project.run(0);

    assertThat(history()).containsExactly("a|Rome", "a|Bern", "b|Oslo");
  }

  @Test
  void aTestBuildsVaultTablesFromGivenRows() throws NoSuchAlgorithmException {
    project.contract("customers", CUSTOMERS.formatted("append"));
    String test =
        "tests: [{name: t, now: 2026-03-04, given: {customers: [{id: a, city: Oslo}, {id: b}]},"
            + " expect: %s}]";
    project.contract(
        "hub",
        "from: {vault: {hub: customer, of: customers, key: id}}\n"
            + test.formatted(
                "[{id: a, customer_hk: '%s'}, {id: b, customer_hk: '%s'}]"
                    .formatted(hash("MD5", "A"), hash("MD5", "B"))));
    project.contract(
        "sat",
        "from: {vault: {satellite: customer, of: customers, key: id}}\n"
            + test.formatted("[{city: Oslo, load_time: 2026-03-04}, {load_time: 2026-03-04}]"));
    project.contract(
        "cities",
        "from: {sql: 'select id, city from hub join sat using (customer_hk)'}\n"
            + test.formatted("[{id: a, city: Oslo}, {id: b}]"));
    project.test().exits(0).says("3 passed");
  }

  @Test
  @Tag("slow")
  void aSelectionKeepsAVaultWholeAndARebuildLosesNoHistory() {
    project.contract("customers", CUSTOMERS.formatted("replace"));
    project.contract("buyers", "from: {files: 'inbox/*/buyers.csv'}\ncolumns: {id: text}");
    vault("hub", "hub: customer, of: buyers, key: id");
    vault("sat", "satellite: customer, of: customers, key: id");
    project.deliver(1, "buyers", "id", "a");
    customers(1, "a,Rome");
    project.runOnly("sat").exits(0).says("includes hub, because sat has its hash keys");
    customers(2, "a,Oslo");
    project.runOnly("customers").exits(0).says("sat, because it keeps the history of customers");
    List<String> before = project.rows("select * from sat order by all");

    assertThat(project.runOnly("hub", "sat", "--rebuild").exits(0).value().release()).isEqualTo(3);

    assertThat(history()).containsExactly("a|Rome", "a|Oslo");
    assertThat(project.rows("select * from sat order by all")).isEqualTo(before);
  }
}
