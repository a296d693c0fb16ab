package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileCommandTest {
  private static final String ORDERS =
      """
      SELECT i AS order_id, (hash(i, 1) % 5000)::BIGINT AS customer_id, 'user' || hash(i, 2) % 900 || '@example.com' AS email,
        ['pending', 'paid', 'NO', '007'][1 + (hash(i, 3) % 4)::INT] AS status, 'SKU-' || (9000 + i) AS sku_code,
        round(exp((hash(i, 4) % 700) / 100), 2)::DECIMAL(9,2) AS amount, (hash(i, 5) % 1000) / 7 - 50 AS score,
        TIMESTAMP '2026-01-01' + to_hours(i) AS created_at, if(i % 9 = 0, 'ring twice', NULL) AS note
      FROM range(FIRST, LAST) t(i)\
      """;

  @TempDir Path folder;
  private TempProject project;

  @BeforeEach
  void start() {
    project = new TempProject(folder);
  }

  private static String orders(int first, int last) {
    return ORDERS.replace("FIRST", "" + first).replace("LAST", "" + last);
  }

  private String copy(String query, String name) {
    Path file = project.write(name, "");
    TempProject.execute("jdbc:duckdb:", "COPY (" + query + ") TO '" + file + "'");
    file.toFile().setLastModified(0);
    return file.toString();
  }

  private TempProject.Result draft(String data) {
    return TempProject.command("profile", data, "--out", folder + "/draft.yml", "--force").exits(0);
  }

  private TempProject.Result check(String data) {
    return TempProject.command("check", data, "--suite", folder + "/draft.yml");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet", "jsonl"})
  void aDraftPassesLaterDataAndCatchesFaults(String format) {
    String own = copy(orders(1, 400), "orders." + format);
    String later = orders(200_000, 203_000);

    assertThat(draft(own).says("399 rows", "pending").out() + project.read("draft.yml"))
        .doesNotContain("example.com");
    check(own).exits(0);
    check(copy(later, "later." + format)).exits(0);
    check(copy(orders(500, 503), "few." + format)).exits(0);
    for (String fault :
        List.of("200001 AS order_id", "'lost' AS status", "'nobody' AS email", "-1 AS amount")) {
      String column = fault.replaceFirst(".* ", "");
      String broken =
          "SELECT * REPLACE (if(order_id = 200002, "
              + fault.replace(" AS ", ", " + column + ") AS ")
              + ") FROM ("
              + later
              + ")";
      check(copy(broken, "broken." + format)).exits(1).says(column + "_");
    }
  }

  @Test
  void spellingsAndPlaceholdersAreKept() {
    String header = "Paid On;Sum, €;zip;weight;country\n";
    draft(
            project
                .write(
                    "a.csv",
                    header + "31/01/2026;1.234,50;10115;NA;DE\n01/02/2026;7,25;20095;1.5;FR\n1;2\n")
                .toString())
        .says("left out 1 malformed record");

    assertThat(project.read("draft.yml"))
        .contains("parse: 'dd/MM/yyyy'", "missing: [NA]", "max_invalid: 67%");
    check(folder + "/a.csv").exits(0);
    check(project.write("b.csv", header + "02/03/2026;1.100;01067;2.25;DE\n").toString()).exits(0);

    draft(project.write("c.csv", "country,weight\nNA,1\nDE,NA\nFR,2\n").toString());
    assertThat(project.read("draft.yml")).doesNotContain("missing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl"})
  void aStrayTextLeavesNumbersNumbers(String format) {
    String rows =
        "SELECT i AS id, if(i = 250, STRAY::JSON, (i * 0.25)::JSON) AS amount FROM range(400) t(i)"
            .replace("STRAY", "'\"pending\"'");
    String own =
        copy(
            format.equals("csv") ? "SELECT id, amount ->> '$' AS amount FROM (" + rows + ")" : rows,
            "sums." + format);

    draft(own);
    assertThat(project.read("draft.yml"))
        .contains("type: decimal(18,2)  # numbers but for 'pending'", "max_invalid: 1%");
    check(own).exits(0);
    check(copy("SELECT i AS id, 'x' AS amount FROM range(50) t(i)", "words.csv")).exits(1);
  }

  @Test
  void aStrayThatMayBePersonalIsNotNamed() {
    draft(
        copy(
            "SELECT i AS id, if(i = 250, 'ann@example.com', i::TEXT) AS amount, if(i = 9, '007',"
                + " i::TEXT) AS agent FROM range(400) t(i)",
            "sums.csv"));
    assertThat(project.read("draft.yml"))
        .doesNotContain("example.com")
        .contains("1 stray text", "agent:\n    type: text");
  }

  @Test
  void aCounterIsTheKeyAndRareConstantsAreAClosedSet() {
    String rows =
        "SELECT hash(i) % 9000000 AS order_id, i * 5000 + 17 AS txn_id, 'P' || hash(i, 1) AS"
            + " payment_number, CASE WHEN i > 297 THEN 'on_hold' WHEN i % 2 = 0 THEN 'paid' ELSE"
            + " 'open' END AS state FROM range(300) t(i)";

    draft(copy(rows, "shop_payments_export.csv"));
    assertThat(project.read("draft.yml"))
        .contains("key: [payment_number]", "- in: [on_hold, open, paid]\nchecks:");
    draft(copy(rows, "ledger.csv"));
    assertThat(project.read("draft.yml")).contains("key: [txn_id]");
    draft(copy("SELECT txn_id AS id, * FROM (" + rows + ")", "payments.csv"));
    assertThat(project.read("draft.yml"))
        .contains("key: [id]", "- unique  # it identifies a row too");
  }

  @Test
  void nestedNumbersGetRoomToo() {
    draft(
        project.write("a.jsonl", "{\"at\": {\"lat\": 52.5, \"path\": [13.4049541]}}\n").toString());

    check(
            project
                .write("b.jsonl", "{\"at\": {\"lat\": 52.525, \"path\": [13.404954123456789]}}\n")
                .toString())
        .exits(0);
  }

  @Test
  void anyNameAndValueSurvivesTheDraft() {
    List<String> odd =
        List.of(
            "null",
            "true",
            "1e3",
            "a: b",
            "#x",
            "it's",
            "\"q\"",
            " pad ",
            "- x",
            "*",
            "a.b",
            "x[]",
            "${env:HOME}",
            "\u202Eevil",
            "two\nlines",
            "\u0085",
            "\\n",
            "да",
            "😀",
            "~");
    String rows =
        IntStream.range(0, 200)
            .mapToObj(
                i ->
                    Json.compact(
                        odd.stream()
                            .collect(
                                Collectors.toMap(
                                    name -> name,
                                    name ->
                                        name.equals("a.b")
                                            ? (Object) i
                                            : odd.get(i % odd.size())))))
            .collect(Collectors.joining("\n"));
    String data = project.write("odd.jsonl", rows).toString();

    assertThat(draft(data).out()).doesNotContain("\u202E");
    assertThat(project.read("draft.yml")).contains("- in: [");
    assertThat(check(data).exits(0).out()).doesNotContain("warn");
  }

  @Test
  void everyTypeOfAFileIsDeclared() {
    String data =
        copy(
            """
            SELECT uuid() AS id, (i / 10)::FLOAT AS f, [i, 2] AS l, {'a b': i, 'c': {'d': 1}} AS s, {'lat': 1.5} AS t, MAP {'k': i} AS m, TIME '10:00' AS clock,
              TIMESTAMP_NS '2026-01-01' AS ns, now() AS tz, if(i = 3, 'nan'::DOUBLE, i) AS n, 1e300 * i AS huge, 1e-300 * i AS tiny, i::UBIGINT AS u,
              NULL::INT AS nothing, i % 2 = 0 AS flag, if(i = 1, DATE '9999-12-31', DATE '2026-01-01') AS until
            FROM range(300) t(i)\
            """,
            "all.parquet");

    draft(data).says("s.c.d");
    check(data).exits(0);
    draft(copy("SELECT 1 AS id WHERE false", "none.parquet")).says("0 rows");
    check(folder + "/none.parquet").exits(0);
  }

  @Test
  void personalValuesAppearNowhere() {
    String data =
        copy(
            """
            SELECT 'Zelda' AS firstName, DATE '1971-02-03' AS dob, 4111111111111111 AS a, '+44 20 7946 0958' AS b, '078-05-1120' AS c,
              if(i = 20, 'ask zelda@example.com', 'fine') AS remark, {'street': 'Zelda Road'} AS home, 'Zelda Doe' AS name, 'Zelda' AS hunch,
              true AS email_verified, 'Desk Lamp' AS product_name
            FROM range(40) t(i)\
            """,
            "people.parquet");

    TempProject.Result result =
        TempProject.command("profile", data, "--json", "--sensitive", "hunch").exits(0);
    // The folder's name has random digits.
    assertThat((result.out() + result.err()).replace(folder.toString(), ""))
        .doesNotContainIgnoringCase("zelda")
        .doesNotContain("1971", "4111", "7946", "1120");
    assertThat(
            result
                .json()
                .get("columns")
                .valueStream()
                .filter(column -> !column.get("sensitive").asBoolean())
                .map(column -> column.get("name").asText()))
        .containsExactly("email_verified", "product_name");
    TempProject.command("profile", data, "--sensitive", "hunhc")
        .exits(2)
        .says("Did you mean 'hunch'?");
    TempProject.command("profile", data, "--out", data).exits(2).says("will not write there");
  }

  @Test
  void initDraftsAProjectThatPublishes() {
    String customers = "SELECT i AS id, 'Ann ' || i AS name FROM range(%d, 5000) t(i)";
    copy(customers.formatted(0), "crm/2026-03-01/Customers.csv");
    copy(customers.formatted(4990), "crm/2026-03-02/Customers.csv");
    copy(orders(1, 300), "orders_20260301.csv");
    copy(orders(300, 500), "orders_20260302.csv");
    copy(
        "SELECT 1 + i // 3 AS order_id, i % 3 AS line FROM range(90) t(i)",
        "order lines [all]/day=1/part-00000-ab12.snappy.parquet");
    project.write("sheet_1.csv", "a,b\n1,2\n");
    project.write("sheet_2.csv", "c,d\n1,2\n");
    project.write("rates/1/rates.csv", "rate\n1.5\n1.5\n");
    project.write("rates/2/rates.csv", "rate\n1.5\n1.5\n");
    project.write("sales/2026-03-01.csv", "id,sum\n1,10\n2,20\n");
    project.write("sales/2026-03-02.csv", "id,sum\n1,30\n2,40\n");
    project.write("broken.parquet", "not Parquet");
    project.write("README.txt", "Exports\n");

    project
        .weir("init")
        .exits(0)
        .says("crm/*/Customers.csv", "orders_????????.csv", "no contract for broken.parquet");
    assertThat(project.read("tables/orders.yml"))
        .contains("key: [order_id]", "references: customers.id");
    assertThat(project.read("tables/order_lines_all.yml"))
        .contains("key: [order_id, line]", "references: orders.order_id");
    assertThat(project.read("tables/customers.yml")).contains("load: merge", "sensitive: true");
    project.run(0);
    copy(orders(500, 510), "orders_20260303.csv");
    project.run(0);

    assertThat(
            project.rows(
                "select (select count(*) from orders), (select count(*) from customers), (select"
                    + " count(*) from order_lines_all), (select count(*) from rates), (select"
                    + " count(*) from sales), c from sheet_2"))
        .containsExactly("509|5000|90|2|4|1");
    assertThat(project.weir("profile", "customers@1").exits(0).says("5,000 rows").out())
        .doesNotContain("Ann");
  }

  @Test
  void initDraftsTheShopExample() throws IOException {
    Path inbox = Path.of("../examples/shop/inbox");
    try (Stream<Path> files = Files.walk(inbox)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        project.write("inbox/" + inbox.relativize(file), Files.readAllBytes(file));
      }
    }

    project.weir("init").exits(0);
    project.run(0);
    assertThat(project.read("tables/order_lines.yml"))
        .contains("references: orders.order_id", "references: products.");
    assertThat(project.rows("select distinct typeof(amount)[:7], typeof(created_at) from orders"))
        .containsExactly("DECIMAL|TIMESTAMP");
  }

  @Test
  void thinEvidenceOnlyWarnsWhileGrossFaultsStillBlock() {
    String rows =
        """
        SELECT i AS id, CASE WHEN i = 7 THEN 'held' WHEN i = 400 THEN 'lost' ELSE 'paid' END AS status,
          CASE WHEN i % 100 = 3 THEN 'Western' WHEN i = 401 THEN 'Musical' ELSE 'Drama' END AS genre,
          CASE WHEN i = 9 THEN 500 WHEN i = 402 THEN 90000 ELSE 0 END AS cost,
          if(i = 403, NULL, 'Film ' || md5(i::TEXT)) AS title,
          nullif(i % 2, 0) AS a, nullif(i % 3, 0) AS b, nullif(i % 4, 0) AS c, nullif(i % 5, 0) AS d, nullif(i % 6, 0) AS e
        FROM range(600) t(i)\
        """;
    draft(copy(rows + " WHERE i < 300", "films.csv"));
    String later = rows + " WHERE i >= 300";
    check(copy(later, "later.csv"))
        .exits(0)
        .says("'lost'")
        .says("'Musical'")
        .says("90000")
        .says("title = null");
    check(copy("SELECT * REPLACE (-cost AS cost) FROM (" + later + ")", "later.csv")).exits(1);
    check(copy("SELECT * REPLACE (NULL AS title) FROM (" + later + ")", "later.csv")).exits(1);
  }

  @Test
  void aBrokenFileGetsNoAllowance() {
    project.write("sites.csv", "id,street\n" + "1,Main\n2,Main\n3,5, Main\n".repeat(10));
    TempProject.command("init", folder.toString()).exits(0).says("10 malformed records");
    project.run(1).says("beyond max_invalid: 0");
  }

  @Test
  void initFollowsCountedFoldersAndRefersToTheTableThatIsNamed() {
    String trips = "SELECT i AS trip_id, if(i < 3, 'NULL', 'to ' || i) AS sign FROM range(9) t(i)";
    copy(trips, "day1/trips.csv");
    copy("SELECT trip_id, 1 AS seen FROM (" + trips + ")", "day1/LiveTrips.csv");
    copy("SELECT i % 9 AS trip_id FROM range(30) t(i)", "day1/stops.csv");
    TempProject.command("init", folder.toString()).exits(0).says("live_trips");
    assertThat(project.read("tables/stops.yml")).contains("references: trips.trip_id");
    project.run(0);
    assertThat(project.rows("select count(sign) from trips")).containsExactly("6");

    copy(trips + " ORDER BY 1 DESC", "day2/trips.csv");
    project.run(1).says("day2/trips.csv").says("set load: merge in tables/trips.yml");
  }
}
