package dev.weir.bench;

import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists all cases by name, and defines those that check or load files. */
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
    cases.put("10k", workspace -> orders(workspace, workspace.orders(10_000, true) + ".parquet"));
    cases.put(
        "10m", workspace -> orders(workspace, workspace.orders(TEN_MILLION, true) + ".parquet"));
    cases.put(
        "100m",
        workspace ->
            orders(
                workspace, workspace.orders(10 * TEN_MILLION, false) + ".parquet", "--memory=2GB"));
    cases.put("csv", workspace -> orders(workspace, workspace.orders(TEN_MILLION, true) + ".csv"));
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
    cases.put("docs", workspace -> LakeCases.docs(workspace, 1));
    cases.put("docs-all", workspace -> LakeCases.docs(workspace, 20));
    return cases;
  }

  private static BenchmarkCase orders(Workspace workspace, String data, String... options) {
    List<String> check =
        workspace.weir(
            "check", data, "--json", "--suite", workspace.kit.resolve("orders-suite.json"));
    return new BenchmarkCase(
        Sql.concat(check, List.of(options)),
        1,
        workspace.sql(workspace.kit.resolve("hand-fused.sql"), "data=" + data));
  }

  private static BenchmarkCase jsonLines(Workspace workspace) throws IOException {
    return orders(
        workspace,
        workspace
            .data(
                "orders.jsonl",
                "COPY (FROM '${in}') TO '${out}' (FORMAT json);\n",
                "in=" + workspace.orders(1_000_000, false) + ".parquet")
            .toString());
  }

  private static BenchmarkCase smallFiles(Workspace workspace) throws IOException {
    String script =
        "COPY (SELECT *, (row_number() OVER () - 1) // 200 AS part FROM '${in}') TO '${out}'"
            + " (FORMAT parquet, PARTITION_BY part, OVERWRITE);\n";
    Path folder =
        workspace.data("files", script, "in=" + workspace.orders(1_000_000, false) + ".parquet");
    return orders(workspace, folder + "/*/*.parquet");
  }

  /** Runs four checks on each of 500 columns of four kinds, over 500,000 rows. */
  private static BenchmarkCase wide(Workspace workspace) throws IOException {
    StringJoiner columns = new StringJoiner(", ");
    StringJoiner checks = new StringJoiner("\n- ");
    StringJoiner metrics = new StringJoiner(", ");
    for (int i = 0; i < WIDE_COLUMNS; i++) {
      Kind kind = Kind.values()[i % Kind.values().length];
      String name = "c" + i;
      String value = kind.value.replace("#", "hash(i, " + i + ")");
      columns.add("if(hash(i, -" + i + ") % 50 = 0, NULL, " + value + ") AS " + name);
      checks
          .add("{not_null: " + name + ", mostly: 0.9}")
          .add(kind.checks.replace("#", name).replace("; ", "\n- "));
      metrics.add("count(" + name + "), " + kind.metrics.replace("#", name));
    }
    return custom(
        workspace,
        "wide",
        workspace.data(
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

  /** Checks a UUID, a text and a compound key, each with a few repeats. */
  private static BenchmarkCase keys(Workspace workspace) throws IOException {
    Path data =
        workspace.data(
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
        workspace, "keys", data, "unique: id\n- unique: code\n- unique: [basket, line]", 1, sql);
  }

  private static BenchmarkCase allFailing(Workspace workspace) throws IOException {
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
        workspace,
        "failing",
        Path.of(workspace.orders(TEN_MILLION, true) + ".parquet"),
        checks,
        1,
        sql);
  }

  private static BenchmarkCase custom(
      Workspace workspace, String name, Path data, String checks, int exitCode, String sql)
      throws IOException {
    return new BenchmarkCase(
        workspace.weir(
            "check",
            data,
            "--json",
            "--suite",
            workspace.text(name + ".yml", "checks:\n- " + checks + "\n")),
        exitCode,
        workspace.sql(workspace.text(name + ".sql", sql), "data=" + data));
  }

  private static BenchmarkCase load(Workspace workspace) throws IOException {
    String csv = workspace.orders(TEN_MILLION, true) + ".csv";
    workspace.text(
        "project/tables/orders.yml", LOAD_CONTRACT.replace("FILE", csv.replace("'", "''")));
    Path project = workspace.folder.resolve("project");
    return new BenchmarkCase(
            workspace.weir("run", "-C", project),
            0,
            workspace.sql(
                workspace.kit.resolve("hand-load.sql"),
                "data=" + csv,
                "out=" + workspace.folder.resolve("loaded.parquet")))
        .removing(project.resolve("lake"));
  }
}
