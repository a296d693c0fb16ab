package dev.weir.bench;

import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Times {@code weir profile} beside SUMMARIZE, and {@code weir diff} beside EXCEPT ALL both ways.
 */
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
    cases.put("profile", workspace -> profile(workspace, ".parquet"));
    cases.put("profile-csv", workspace -> profile(workspace, ".csv"));
    cases.put("diff-equal", workspace -> diff(workspace, "equal", ".parquet", ALL, 0));
    cases.put(
        "diff-shuffled",
        workspace ->
            diff(workspace, "shuffled", ".parquet", ALL + " ORDER BY hash(order_id, 1)", 0));
    cases.put("diff-changed", workspace -> diff(workspace, "changed", ".parquet", CHANGED, 1));
    cases.put(
        "diff-key",
        workspace -> diff(workspace, "changed", ".parquet", CHANGED, 1, "--key=order_id"));
    cases.put("diff-csv", workspace -> diff(workspace, "changed", ".csv", CHANGED, 1));
  }

  private static BenchmarkCase profile(Workspace workspace, String extension) throws IOException {
    String data = workspace.orders(ROWS, true) + extension;
    return new BenchmarkCase(
        workspace.weir("profile", data),
        0,
        workspace.sql(
            workspace.text("summarize.sql", "SUMMARIZE FROM '${data}';\n"), "data=" + data));
  }

  private static BenchmarkCase diff(
      Workspace workspace,
      String name,
      String extension,
      String query,
      int exitCode,
      String... options)
      throws IOException {
    Path orders = workspace.orders(ROWS, true);
    Path other =
        workspace.data(
            name + extension, "COPY (" + query + ") TO '${out}';\n", "in=" + orders + ".parquet");
    return new BenchmarkCase(
        Sql.concat(workspace.weir("diff", orders + extension, other), List.of(options)),
        exitCode,
        workspace.sql(
            workspace.text("except.sql", EXCEPT), "a=" + orders + extension, "b=" + other));
  }
}
