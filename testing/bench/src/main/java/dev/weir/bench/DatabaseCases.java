package dev.weir.bench;

import dev.weir.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Cases on a PostgreSQL server of their own, which shares the machine's cores. */
final class DatabaseCases {
  private static final String TABLE =
      "CREATE UNLOGGED TABLE orders (order_id bigint, customer_id bigint, email text, status text,"
          + " country text, sku text, quantity int, amount numeric(12,2), discount numeric(3,2),"
          + " created_at timestamp, shipped_at timestamp, note text)";

  private DatabaseCases() {}

  /** A first run on 10M orders, beside psql's COPY to a file and then that file's conversion. */
  static BenchmarkCase snapshot(Workspace shop) throws IOException, InterruptedException {
    String csv = shop.orders(10_000_000, true) + ".csv";
    String uri = PostgresServer.newDatabase().uri();
    String psql = PostgresServer.programs().resolve("psql").toString();
    Timing.of(
        List.of(
            psql,
            uri,
            "-v",
            "ON_ERROR_STOP=1",
            "-c",
            TABLE,
            "-c",
            "\\copy orders FROM " + quoted(csv) + " CSV HEADER",
            "-c",
            "VACUUM ANALYZE orders"),
        0,
        shop.log());

    shop.text("snapshot/weir.yml", "connections: {shop: '" + uri + "'}");
    shop.text("snapshot/tables/orders.yml", "from: {database: {connection: shop, table: orders}}");
    Path project = shop.folder.resolve("snapshot");
    Path copied = shop.folder.resolve("copied.csv");
    List<String> byHand =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                "\"$0\" \"$1\" -c \"$2\" && shift 2 && exec \"$@\"",
                psql,
                uri,
                "\\copy orders TO " + quoted(copied) + " CSV HEADER"));
    byHand.addAll(
        shop.sql(
            shop.kit.resolve("hand-load.sql"),
            "data=" + copied,
            "out=" + shop.folder.resolve("loaded.parquet")));
    return new BenchmarkCase(shop.weir("run", "-C", project), 0, byHand, project.resolve("lake"));
  }

  private static String quoted(Object path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }
}
