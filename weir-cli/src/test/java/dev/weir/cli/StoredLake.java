package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.kafka.fixture.KafkaBroker;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes the fixture of {@link StoredFormatTest}: a small project whose lake has one of everything
 * that a lake stores. Run it once for each new format version, and never again for an old one.
 */
final class StoredLake {
  static final String ANSWERS = "answers.txt";

  /** Precedes the number of the release in the first line of each answer. */
  static final String RELEASE = "--release=";

  private static final Map<String, String> CONTRACTS =
      Map.of(
          "customers",
          """
          from: {files: inbox/*/crm/customers.csv, manifest: manifest.json}
          load: merge
          key: [id]
          watermark: seen
          partition_by: [country]
          columns: {id: int, email: {type: text, sensitive: true}, country: text, seen: date}
          """,
          "orders",
          """
          from: {files: inbox/*/orders.csv}
          watermark: placed
          max_invalid: 1
          columns:
            id: {type: int, checks: [unique]}
            customer: {type: int, checks: [{references: customers.id, on_fail: wait}]}
            amount: {type: 'decimal(8,2)', checks: [{between: {min: 0}}]}
            placed: date
          checks: [{anomaly: row_count}]
          """,
          "prices",
          """
          from: {files: inbox/*/prices.jsonl}
          load: replace
          columns: {sku: text, tiers: 'list<struct<n int, price double>>', since: timestamptz}
          """,
          "revenue",
          """
          from:
            sql: select country, sum(amount) as total from orders o join customers c on c.id = o.customer group by 1
            align: [orders, customers]
          checks:
            - {name: modest, sql: select country from revenue where total > 10, by: [country], on_fail: warn}
          """,
          "hub_customer",
          "from: {vault: {hub: customer, of: customers, key: [id]}}\n",
          "people",
          "from: {entities: {of: [customers], must_match: [email]}}\n");

  private StoredLake() {}

  /** Takes a new folder with a path that says nothing of the machine, and the zip file to write. */
  public static void main(String[] args) throws IOException {
    PipelineProject project = new PipelineProject(Path.of(args[0]));
    CONTRACTS.forEach(project::contract);
    KafkaBroker.Stream clicks = KafkaBroker.get().newTopic("clicks", 1, Map.of());
    clicks.send("{'id': 1}", "{'id': 2}", "broken");
    project.contract("clicks", clicks.from() + "max_invalid: 1\ncolumns: {id: int}\n");
    PostgresServer.Database stock = PostgresServer.newDatabase();
    ProjectFolder.execute(stock.jdbcUrlWithLogin(), "create table stock as select 'a' sku, 5 held");
    project.write("weir.yml", "connections: {depot: '" + stock.uri() + "'}\n");
    project.contract("stock", "from: {database: {connection: depot, table: stock}}\n");

    customers(project, 1, "1,a@example.com,DE,2026-01-01", "2,b@example.com,FR,2026-01-01");
    orders(project, 1, "1,1,9.50,2026-01-01", "2,2,12.00,2026-01-01", "3,1,n/a,2026-01-01");
    project.write("inbox/1/prices.jsonl", "{\"sku\": \"a\", \"tiers\": [], \"since\": null}\n");
    project.run(0);

    customers(project, 2, "2,b@example.com,KZ,2026-01-03", "3,a@example.com,DE,2026-01-02");
    orders(project, 2, "4,3,1.25,2026-01-02", "5,9,3.00,2026-01-02");
    project.write(
        "inbox/2/prices.jsonl",
        """
        {"sku": "б", "tiers": [{"n": 1, "price": 0.1}], "since": "2026-01-02T10:00:00+03:00"}
        """);
    project.run(0);

    orders(project, 3, "6,1,2.00,2026-01-03");
    project.run(0);
    project.rollback(2).exits(0);
    project.skip("inbox/3/orders.csv").exits(0);
    orders(project, 4, "7,1,-1.00,2026-01-04");
    project.run(1);

    // The server is gone by the time that the fixture is read.
    project.write("weir.yml", "connections: {depot: 'postgresql://127.0.0.1:1/depot'}\n");
    project.write(ANSWERS, answers(project));
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(Path.of(args[1])), UTF_8)) {
      for (Path file : project.files("").keySet()) {
        String name = project.root().relativize(file).toString();
        if (!name.matches("lake/(docs|work)/.*")) {
          zip.putNextEntry(new ZipEntry(name));
          Files.copy(file, zip);
        }
      }
    }
    System.exit(0);
  }

  static void customers(PipelineProject project, int night, String... rows) {
    project.deliver(night, "crm/customers", "id,email,country,seen", String.join("\n", rows));
    project.write(
        "inbox/" + night + "/crm/manifest.json", "{\"files\": [{\"name\": \"customers.csv\"}]}");
  }

  static void orders(PipelineProject project, int night, String... rows) {
    project.deliver(night, "orders", "id,customer,amount,placed", String.join("\n", rows));
  }

  /**
   * Returns paragraphs of a release, a query and its rows. Columns are named, since more may come.
   */
  private static String answers(PipelineProject project) {
    StringBuilder answers = new StringBuilder();
    List<String> releases = project.releases();
    for (String release : releases) {
      long number = Long.parseLong(release);
      for (String table :
          "customers orders prices revenue hub_customer people clicks stock quarantine.orders quarantine.clicks violations.revenue__modest quality.deliveries quality.results quality.releases"
              .split(" ", -1)) {
        if (!table.startsWith("quality.") || release.equals(releases.get(releases.size() - 1))) {
          List<String> columns =
              project.rows(
                  "select '\"' || column_name || '\"' from (describe " + table + ")", number);
          String query =
              "select " + String.join(", ", columns) + " from " + table + " order by all";
          answers.append(RELEASE).append(release).append('\n').append(query).append('\n');
          project.rows(query, number).forEach(row -> answers.append(row).append('\n'));
          answers.append('\n');
        }
      }
    }
    return answers.toString();
  }
}
