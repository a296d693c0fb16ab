package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the options and the output of {@code weir profile} and {@code weir init}. */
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
  private CommandLineProject project;

  @BeforeEach
  void start() {
    project = new CommandLineProject(folder);
  }

  private static String orders(int first, int last) {
    return ORDERS.replace("FIRST", "" + first).replace("LAST", "" + last);
  }

  private String copy(String query, String name) {
    Path file = project.write(name, "");
    CommandLineProject.execute("jdbc:duckdb:", "COPY (" + query + ") TO '" + file + "'");
    file.toFile().setLastModified(0);
    return file.toString();
  }

  @Test
  void aDraftIsWrittenToAFileThatCheckReads() {
    String data = copy(orders(1, 400), "orders.csv");
    String draft = folder + "/draft.yml";
    CommandLineProject.command("profile", data, "--out", draft, "--force")
        .exits(0)
        .says("399 rows");
    CommandLineProject.command("check", data, "--suite", draft).exits(0);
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

    CommandLineProject.Result result =
        CommandLineProject.command("profile", data, "--json", "--sensitive", "hunch").exits(0);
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
    CommandLineProject.command("profile", data, "--sensitive", "hunhc")
        .exits(2)
        .says("Did you mean 'hunch'?");
    CommandLineProject.command("profile", data, "--out", data)
        .exits(2)
        .says("will not write there");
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
  void aBrokenFileGetsNoAllowance() {
    project.write("sites.csv", "id,street\n" + "1,Main\n2,Main\n3,5, Main\n".repeat(10));
    CommandLineProject.command("init", folder.toString()).exits(0).says("10 malformed records");
    project.run(1).says("beyond max_invalid: 0");
  }

  @Test
  void initFollowsCountedFoldersAndRefersToTheTableThatIsNamed() {
    String trips = "SELECT i AS trip_id, if(i < 3, 'NULL', 'to ' || i) AS sign FROM range(9) t(i)";
    copy(trips, "day1/trips.csv");
    copy("SELECT trip_id, 1 AS seen FROM (" + trips + ")", "day1/LiveTrips.csv");
    copy("SELECT i % 9 AS trip_id FROM range(30) t(i)", "day1/stops.csv");
    CommandLineProject.command("init", folder.toString()).exits(0).says("live_trips");
    assertThat(project.read("tables/stops.yml")).contains("references: trips.trip_id");
    project.run(0);
    assertThat(project.rows("select count(sign) from trips")).containsExactly("6");

    copy(trips + " ORDER BY 1 DESC", "day2/trips.csv");
    project.run(1).says("day2/trips.csv").says("set load: merge in tables/trips.yml");
  }
}
