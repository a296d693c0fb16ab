package dev.weir.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The jobs to time. */
final class CheckCases {
  private static final long TEN_MILLION = 10_000_000;
  private static final int WIDE_COLUMNS = 500;

  private static final String LOAD_CONTRACT =
      """
      from: {files: 'FILE', settle: 0s}
      columns:
        order_id: {type: bigint, checks: [not_null]}
        customer_id: {type: bigint, checks: [{not_null: , on_fail: quarantine}]}
        email: {type: text, checks: [{matches: '^[\\w.+-]+@[\\w-]+\\.[\\w.]+$', mostly: 0.999}]}
        status: {type: text, checks: [{in: [pending, completed, refunded], on_fail: quarantine}]}
        country: {type: text, checks: [{in: [RU, KZ, DE, US, BR, IN, FR, JP]}]}
        sku: {type: text, checks: [{matches: '^SKU-[0-9]{6}$'}]}
        quantity: {type: int, checks: [{between: {min: 1, max: 100}}]}
        amount: {type: decimal(12,2), checks: [{between: {min: 0.01}, on_fail: quarantine}]}
        discount: {type: decimal(3,2), checks: [{between: {min: 0, max: 0.5}}]}
        created_at: {type: timestamp, checks: [not_null]}
        shipped_at: timestamp
        note: text
      checks:
        - {holds: shipped_at >= created_at, on_fail: warn}
      """;

  private CheckCases() {}

  static Map<String, BenchmarkCase.Recipe> all() {
    Map<String, BenchmarkCase.Recipe> cases = new LinkedHashMap<>();
    cases.put("10k", shop -> orders(shop, shop.orders(10_000, true) + ".parquet"));
    cases.put("10m", shop -> orders(shop, shop.orders(TEN_MILLION, true) + ".parquet"));
    cases.put(
        "100m",
        shop -> orders(shop, shop.orders(10 * TEN_MILLION, false) + ".parquet", "--memory=2GB"));
    cases.put("csv", shop -> orders(shop, shop.orders(TEN_MILLION, true) + ".csv"));
    cases.put("jsonl", CheckCases::jsonLines);
    cases.put("files", CheckCases::smallFiles);
    cases.put("wide", CheckCases::wide);
    cases.put("keys", CheckCases::keys);
    cases.put("failing", CheckCases::allFailing);
    cases.put("load", CheckCases::load);
    ProfileCases.addTo(cases);
    cases.put("snapshot", DatabaseCases::snapshot);
    cases.put("idle", LakeCases::idle);
    cases.put("one-of-100", LakeCases::oneOfMany);
    cases.put("release-1000", LakeCases::thousandthRelease);
    cases.put("docs", shop -> LakeCases.docs(shop, 1));
    cases.put("docs-all", shop -> LakeCases.docs(shop, 20));
    return cases;
  }

  private static BenchmarkCase orders(Workspace shop, String data, String... options) {
    Object[] arguments =
        Stream.concat(
                Stream.of(
                    "check", data, "--json", "--suite", shop.kit.resolve("orders-suite.json")),
                Stream.of(options))
            .toArray();
    return new BenchmarkCase(
        shop.weir(arguments),
        1,
        shop.sql(shop.kit.resolve("hand-fused.sql"), "data=" + data),
        null);
  }

  private static BenchmarkCase jsonLines(Workspace shop) throws IOException, InterruptedException {
    return orders(
        shop,
        shop.data(
                "orders.jsonl",
                "COPY (FROM '${in}') TO '${out}' (FORMAT json);\n",
                "in=" + shop.orders(1_000_000, false) + ".parquet")
            .toString());
  }

  private static BenchmarkCase smallFiles(Workspace shop) throws IOException, InterruptedException {
    String script =
        "COPY (SELECT *, (row_number() OVER () - 1) // 200 AS part FROM '${in}') TO '${out}'"
            + " (FORMAT parquet, PARTITION_BY part, OVERWRITE);\n";
    Path folder = shop.data("files", script, "in=" + shop.orders(1_000_000, false) + ".parquet");
    return orders(shop, folder + "/*/*.parquet");
  }

  /** Four checks on each of 500 columns of four kinds, over 500,000 rows. */
  private static BenchmarkCase wide(Workspace shop) throws IOException, InterruptedException {
    StringJoiner columns = new StringJoiner(", ");
    StringJoiner checks = new StringJoiner("\n- ");
    StringJoiner metrics = new StringJoiner(", ");
    for (int i = 0; i < WIDE_COLUMNS; i++) {
      Kind kind = Kind.values()[i % Kind.values().length];
      String name = "c" + i;
      columns.add(
          "if(hash(i, -"
              + i
              + ") % 50 = 0, NULL, "
              + kind.value.replace("#", "hash(i, " + i + ")")
              + ") AS "
              + name);
      checks
          .add("{not_null: " + name + ", mostly: 0.9}")
          .add(kind.checks.replace("#", name).replace("; ", "\n- "));
      metrics.add("count(" + name + "), " + kind.metrics.replace("#", name));
    }
    return custom(
        shop,
        "wide",
        shop.data(
            "wide.parquet",
            "COPY (SELECT "
                + columns
                + " FROM range(500000) t(i)) TO '${out}' (ROW_GROUP_SIZE 61440);\n"),
        checks.toString(),
        0,
        "SELECT count(*), " + metrics + " FROM '${data}';\n");
  }

  private enum Kind {
    COUNT(
        "(# % 1000)::INT",
        "between: {column: #, min: 0, max: 999}; mean: {column: #, min: 1}; max: {column: #, max:"
            + " 1000}",
        "count_if(# NOT BETWEEN 0 AND 999), avg(#), max(#)"),
    AMOUNT(
        "(# % 10000000) / 100",
        "between: {column: #, min: 0}; stdev: {column: #, min: 1}; min: {column: #, min: 0}",
        "count_if(# < 0), stddev_samp(#), min(#)"),
    LABEL(
        "'v' || # % 4",
        "in: {column: #, values: [v0, v1, v2, v3]}; length: {column: #, max: 2}; distinct_count:"
            + " {column: #, max: 4}",
        "count_if(# NOT IN ('v0', 'v1', 'v2', 'v3')), count_if(length(#) > 2), count(DISTINCT #)"),
    CODE(
        "'K-' || # % 5000",
        "matches: {column: #, regex: '^K-[0-9]+$'}; not_in: {column: #, values: [K-]}; length:"
            + " {column: #, min: 3}",
        "count_if(NOT regexp_matches(#, '^K-[0-9]+$')), count_if(# = 'K-'), count_if(length(#) <"
            + " 3)");

    private final String value;
    private final String checks;
    private final String metrics;

    Kind(String value, String checks, String metrics) {
      this.value = value;
      this.checks = checks;
      this.metrics = metrics;
    }
  }

  /** A UUID, a text and a compound key, each with a few repeats. */
  private static BenchmarkCase keys(Workspace shop) throws IOException, InterruptedException {
    Path data =
        shop.data(
            "keys.parquet",
            "COPY (SELECT md5(k::TEXT)::UUID AS id, 'doc-' || md5((-k)::TEXT) AS code, k // 5 AS"
                + " basket, (k % 5)::INT AS line FROM (SELECT if(i % 200000 = 7, i - 5, i) AS k"
                + " FROM range("
                + TEN_MILLION
                + ") t(i))) TO '${out}';\n");
    String sql =
        Stream.of("id", "code", "basket, line")
            .map(
                key ->
                    "SELECT sum(n) FROM (SELECT count(*) AS n FROM '${data}' GROUP BY "
                        + key
                        + " HAVING n > 1);\n")
            .collect(Collectors.joining());
    return custom(
        shop, "keys", data, "unique: id\n- unique: code\n- unique: [basket, line]", 1, sql);
  }

  private static BenchmarkCase allFailing(Workspace shop) throws IOException, InterruptedException {
    String checks =
        """
        is_null: order_id
        - unique: sku
        - unique: customer_id
        - between: {column: amount, min: 5000}
        - between: {column: quantity, max: 0}
        - in: {column: status, values: [gone]}
        - matches: {column: email, regex: '^\\d+$'}
        - length: {column: country, min: 3}
        - greater: {column: created_at, than: shipped_at}\
        """;
    String sql =
        """
        SELECT count(order_id), count_if(amount < 5000), count_if(quantity > 0), count_if(status <> 'gone'),
          count_if(NOT regexp_matches(email, '^\\d+$')), count_if(length(country) < 3),
          count_if(created_at > shipped_at IS NOT TRUE) FROM '${data}';
        SELECT sum(n) FROM (SELECT count(*) AS n FROM '${data}' GROUP BY sku HAVING n > 1);
        SELECT sum(n) FROM (SELECT count(customer_id) AS n FROM '${data}' GROUP BY customer_id HAVING n > 1);
        """;
    return custom(
        shop, "failing", Path.of(shop.orders(TEN_MILLION, true) + ".parquet"), checks, 1, sql);
  }

  private static BenchmarkCase custom(
      Workspace shop, String name, Path data, String checks, int exitCode, String sql)
      throws IOException {
    return new BenchmarkCase(
        shop.weir(
            "check",
            data,
            "--json",
            "--suite",
            shop.text(name + ".yml", "checks:\n- " + checks + "\n")),
        exitCode,
        shop.sql(shop.text(name + ".sql", sql), "data=" + data),
        null);
  }

  private static BenchmarkCase load(Workspace shop) throws IOException, InterruptedException {
    String csv = shop.orders(TEN_MILLION, true) + ".csv";
    shop.text("project/tables/orders.yml", LOAD_CONTRACT.replace("FILE", csv.replace("'", "''")));
    Path project = shop.folder.resolve("project");
    return new BenchmarkCase(
        shop.weir("run", "-C", project),
        0,
        shop.sql(
            shop.kit.resolve("hand-load.sql"),
            "data=" + csv,
            "out=" + shop.folder.resolve("loaded.parquet")),
        project.resolve("lake"));
  }
}
