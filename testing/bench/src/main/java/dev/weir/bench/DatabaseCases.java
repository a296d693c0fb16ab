package dev.weir.bench;

import dev.weir.core.sql.Sql;
import dev.weir.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Defines the cases on a PostgreSQL server of their own, which shares the machine's cores. */
final class DatabaseCases {
  private static final String TABLE =
      "CREATE UNLOGGED TABLE orders (order_id bigint, customer_id bigint, email text, status text,"
          + " country text, sku text, quantity int, amount numeric(12,2), discount numeric(3,2),"
          + " created_at timestamp, shipped_at timestamp, note text)";

  private DatabaseCases() {}

  /**
   * Times a first run on 10M orders, beside psql's COPY to a file and then that file's conversion.
   */
  static BenchmarkCase snapshot(Workspace workspace) throws IOException {
    String csv = workspace.orders(10_000_000, true) + ".csv";
    String uri = PostgresServer.newDatabase().uri();
    String psql = PostgresServer.programs().resolve("psql").toString();
    for (String sql :
        List.of(
            TABLE, "\\copy orders FROM " + quoted(csv) + " CSV HEADER", "VACUUM ANALYZE orders")) {
      workspace.run(List.of(psql, uri, "-c", sql));
    }
    workspace.text("snapshot/weir.yml", "connections: {shop: '" + uri + "'}");
    workspace.text(
        "snapshot/tables/orders.yml", "from: {database: {connection: shop, table: orders}}");
    Path project = workspace.folder.resolve("snapshot");
    Path copied = workspace.folder.resolve("copied.csv");
    String copy = "\\copy orders TO " + quoted(copied) + " CSV HEADER";
    List<String> byHand =
        Sql.concat(
            List.of(
                "sh", "-c", "\"$0\" \"$1\" -c \"$2\" && shift 2 && exec \"$@\"", psql, uri, copy),
            workspace.sql(
                workspace.kit.resolve("hand-load.sql"),
                "data=" + copied,
                "out=" + workspace.folder.resolve("loaded.parquet")));
    return new BenchmarkCase(workspace.weir("run", "-C", project), 0, byHand)
        .removing(project.resolve("lake"));
  }

  private static String quoted(Object path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }
}
