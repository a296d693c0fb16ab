package dev.weir.jdbc.postgres;

import dev.weir.core.engine.Row;
import java.util.List;
import java.util.Objects;

/**
 * Records where a PostgreSQL snapshot stands in its database's transactions.
 *
 * @param server differs after a restart, and between a primary and each replica
 * @param database the database's id
 */
record TransactionHorizon(String server, String database, long xmin, long xmax, boolean isReplica) {
  static TransactionHorizon of(PostgresSnapshot snapshot) {
    Row now =
        snapshot
            .rows(
                """
                SELECT txid_snapshot_xmin(s) AS low, txid_snapshot_xmax(s) AS high,
                  pg_postmaster_start_time()::text || current_database() AS server,
                  d.oid::text AS database, pg_is_in_recovery() AS replica
                FROM txid_current_snapshot() s, pg_database d WHERE datname = current_database()\
                """)
            .get(0);
    return new TransactionHorizon(
        String.valueOf(now.get("server")),
        String.valueOf(now.get("database")),
        now.count("low"),
        now.count("high"),
        Objects.equals(now.get("replica"), true));
  }

  /** Returns whether this is a replica that lacks what an earlier read saw on another server. */
  boolean isBehind(CommitCursor last) {
    return isReplica && database.equals(last.database()) && xmax < last.xmax();
  }

  /** Returns a cursor for rows whose writers are unknown. It only shows if a replica is behind. */
  CommitCursor cursor() {
    return new CommitCursor("", database, List.of(), List.of(), true, xmin, xmax, 0, List.of(), 0);
  }
}
