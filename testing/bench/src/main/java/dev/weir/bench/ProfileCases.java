package dev.weir.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** {@code weir profile} beside SUMMARIZE, and {@code weir diff} beside EXCEPT ALL both ways. */
final class ProfileCases {
  private static final long ROWS = 10_000_000;
  private static final String ALL = "FROM '${in}'";
  private static final String CHANGED =
      "SELECT * REPLACE (if(hash(order_id) % 10000 = 0, quantity + 1, quantity) AS quantity) "
          + ALL;
  private static final String EXCEPT =
      """
      SELECT count(*) FROM (FROM '${a}' EXCEPT ALL FROM '${b}');
      SELECT count(*) FROM (FROM '${b}' EXCEPT ALL FROM '${a}');
      """;

  private ProfileCases() {}

  static void addTo(Map<String, BenchmarkCase.Recipe> cases) {
    cases.put("profile", shop -> profile(shop, ".parquet"));
    cases.put("profile-csv", shop -> profile(shop, ".csv"));
    cases.put("diff-equal", shop -> diff(shop, "equal", ".parquet", ALL, 0));
    cases.put(
        "diff-shuffled",
        shop -> diff(shop, "shuffled", ".parquet", ALL + " ORDER BY hash(order_id, 1)", 0));
    cases.put("diff-changed", shop -> diff(shop, "changed", ".parquet", CHANGED, 1));
    cases.put("diff-key", shop -> diff(shop, "changed", ".parquet", CHANGED, 1, "--key=order_id"));
    cases.put("diff-csv", shop -> diff(shop, "changed", ".csv", CHANGED, 1));
  }

  private static BenchmarkCase profile(Workspace shop, String extension)
      throws IOException, InterruptedException {
    String data = shop.orders(ROWS, true) + extension;
    return new BenchmarkCase(
        shop.weir("profile", data),
        0,
        shop.sql(shop.text("summarize.sql", "SUMMARIZE FROM '${data}';\n"), "data=" + data),
        null);
  }

  private static BenchmarkCase diff(
      Workspace shop, String name, String extension, String query, int exitCode, String... options)
      throws IOException, InterruptedException {
    Path orders = shop.orders(ROWS, true);
    Path other =
        shop.data(
            name + extension, "COPY (" + query + ") TO '${out}';\n", "in=" + orders + ".parquet");
    return new BenchmarkCase(
        shop.weir(
            Stream.concat(Stream.of("diff", orders + extension, other), Stream.of(options))
                .toArray()),
        exitCode,
        shop.sql(shop.text("except.sql", EXCEPT), "a=" + orders + extension, "b=" + other),
        null);
  }
}
