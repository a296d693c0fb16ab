package dev.weir.jdbc;

import dev.weir.core.config.Node;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.OriginType;
import dev.weir.core.settings.Settings;
import java.util.List;

/** Reads a contract's {@code from: database}. */
public final class DatabaseOrigin implements OriginType {
  private static final List<String> KEYS = List.of("connection", "table", "query", "incremental");

  @Override
  public List<Key> keys() {
    return List.of(
        new Key(
            "database",
            Value.MAP,
            "A `connection` of `weir.yml`, a `table` or a `query`, and whether to read it"
                + " `incremental`ly. See [databases](databases.md)."));
  }

  @Override
  public Origin configure(Node from) {
    Node database = from.require(key());
    if (database.kind() != Node.Kind.MAP
        || database.allowing(KEYS).get("table").isPresent() == database.get("query").isPresent()) {
      throw database.error(
          "'database' needs a 'connection' and either a 'table' or a 'query', such as {connection:"
              + " shop, table: public.orders}");
    }
    Node connection = database.require("connection");
    if (!connection.text().matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_. -]*")) {
      // The value is not quoted, because it may be a URL with a password.
      throw connection.error(
          "'connection' is the name of an entry of 'connections' in %s. Put the URL there.",
          Settings.FILE);
    }
    Selection rows =
        database
            .get("table")
            .map(table -> Selection.table(table.text()))
            .orElseGet(() -> Selection.query(database.require("query").text()));
    return new DatabaseFeed(
        connection,
        rows,
        database.get("table").orElseGet(() -> database.require("query")),
        database.get("incremental").orElse(null),
        Load.Mode.REPLACE);
  }
}
