package dev.weir.lake.catalog.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Hides what differs between the databases that can hold a catalog, SQLite and PostgreSQL. */
interface CatalogBackend {
  Connection connect() throws SQLException;

  /** Starts a transaction that may write. */
  void begin(Connection connection) throws SQLException;

  /** Starts a transaction that sees one moment and holds nobody up. */
  void beginSnapshot(Connection connection) throws SQLException;

  /** Returns SQL that commits, and that fails if it did not. */
  String commit();

  /** Tells whether a commit that failed in this way may have taken effect all the same. */
  boolean mayHaveCommitted(SQLException failure);

  /** Runs a heartbeat, whatever the main connection is doing. */
  void heartbeat(Connection main, String sql, String holder) throws SQLException;

  /** Returns SQL for the database's clock, in milliseconds. */
  String now();

  /** Returns SQL that counts the tables with a given name. */
  String tablesNamed();

  /** Returns SQL that keeps others from creating a lake until the transaction ends. */
  String lockOut();

  /** Returns a column type for text that sorts by code point. */
  String text();

  /** Names the catalog in a message. Neither this nor {@link #explain} shows a secret. */
  String name();

  String explain(SQLException failure);

  /** Tells whether a table or a column was not as the statement expected. */
  boolean isSchemaMismatch(SQLException failure);

  /** Tells whether the database found its own files broken. */
  boolean isCorrupt(SQLException failure);

  /** Returns SQL that lists the names of the tables, in order. */
  String tables();

  /** Fails with an error that {@link #isCorrupt} if the database's structure is broken. */
  void checkIntegrity(Connection connection) throws SQLException;

  /** Leaves no trace of earlier rows in the files of these tables. */
  void vacuum(Connection connection, List<String> tables) throws SQLException;

  /** Tells whether connecting would create the database. */
  boolean isMissing();
}
