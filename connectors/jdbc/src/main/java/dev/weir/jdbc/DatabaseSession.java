package dev.weir.jdbc;

import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.origin.Feed;
import dev.weir.core.origin.Load;
import dev.weir.jdbc.connection.ConnectionSettings;
import dev.weir.jdbc.file.SnapshotWriter;
import dev.weir.jdbc.postgres.PostgresSnapshot;
import dev.weir.jdbc.snapshot.ClickHouseSnapshot;
import dev.weir.jdbc.snapshot.DatabaseSnapshot;
import dev.weir.jdbc.snapshot.Increment;
import dev.weir.jdbc.snapshot.JdbcSnapshot;
import dev.weir.jdbc.snapshot.MySqlSnapshot;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the deliveries of a connection's tables from one snapshot. */
record DatabaseSession(DatabaseSnapshot snapshot, EngineSession session) implements Feed.Session {
  /** Starts a snapshot of the right kind for a connection's URL. */
  static DatabaseSnapshot snapshotOf(
      Node connection, Environment environment, List<Selection> toRead) {
    ConnectionSettings address = new ConnectionSettings(connection, environment);
    DatabaseSnapshot snapshot =
        address.isPostgres()
            ? new PostgresSnapshot(address)
            : address.isMySql()
                ? new MySqlSnapshot(address)
                : address.isClickHouse()
                    ? new ClickHouseSnapshot(address)
                    : new JdbcSnapshot(address);
    return snapshot.start(toRead);
  }

  @Override
  public Feed.Taken take(Feed taken, Feed.@Nullable Past past, OutputStream out)
      throws IOException {
    DatabaseFeed feed = (DatabaseFeed) taken;
    boolean appends = feed.mode() == Load.Mode.APPEND;
    Increment increment =
        feed.isWhole()
            ? Increment.UNKNOWN
            : snapshot.since(feed.rows(), past == null ? "" : past.cursor(), appends);
    SnapshotWriter writer = new SnapshotWriter(out);
    Feed.Removed removed = Feed.Removed.NONE;
    if (appends) {
      removed = new AppendReader(snapshot, feed.rows(), session).write(increment, past, writer);
    } else {
      snapshot.write(feed.rows(), increment.condition(), writer);
    }
    // Loading the same rows again changes nothing, unless they are appended.
    boolean isNew =
        past == null
            || ((feed.isWhole() || writer.rows() > 0)
                && (appends || !writer.fingerprint().equals(past.fingerprint())));
    return new Feed.Taken(isNew, increment.cursor(), writer.fingerprint(), removed);
  }

  @Override
  public void close() {
    snapshot.close();
  }
}
