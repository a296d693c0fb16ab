package dev.weir.lake.catalog.database;

import dev.weir.core.WeirException;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.UUID;

/** Creates Weir's tables in a new catalog, and reads the lake's id, root and format version. */
final class CatalogSchema {
  static final int FORMAT_VERSION = 2;

  /** These are the tables of format 1. {@link CatalogMigration} adds the later ones. */
  private static final String TABLES =
      """
      CREATE TABLE weir_lake (format_version INTEGER NOT NULL, id TEXT NOT NULL, root TEXT NOT NULL);
      CREATE TABLE weir_lock (
        holder TEXT NOT NULL, expires_at BIGINT NOT NULL, turn BIGINT NOT NULL,
        machine TEXT NOT NULL, process BIGINT NOT NULL);
      CREATE TABLE weir_releases (
        release BIGINT PRIMARY KEY, published_at TEXT NOT NULL, tables TEXT NOT NULL,
        expired_at TEXT, restores BIGINT);
      CREATE INDEX weir_releases_kept ON weir_releases (release) WHERE expired_at IS NULL;
      CREATE TABLE weir_tables (
        table_name TEXT NOT NULL, as_of BIGINT NOT NULL, release BIGINT NOT NULL,
        row_count BIGINT NOT NULL, quarantined BIGINT NOT NULL, waiting BIGINT NOT NULL,
        definition TEXT, sensitive TEXT NOT NULL, rank BIGINT NOT NULL, mark TEXT, horizon TEXT,
        cutoff TEXT, rules TEXT NOT NULL, PRIMARY KEY (table_name, as_of));
      CREATE TABLE weir_loads (
        delivery BIGINT NOT NULL, as_of BIGINT NOT NULL, table_name TEXT NOT NULL,
        state TEXT NOT NULL, release BIGINT NOT NULL, rank BIGINT NOT NULL, mark TEXT,
        loaded BIGINT NOT NULL, quarantined BIGINT NOT NULL, waiting BIGINT NOT NULL,
        superseded BIGINT NOT NULL, since TEXT NOT NULL, loaded_at BIGINT NOT NULL,
        PRIMARY KEY (delivery, as_of));
      CREATE INDEX weir_loads_by_table ON weir_loads (table_name, loaded_at);
      CREATE TABLE weir_abandoned (delivery BIGINT PRIMARY KEY);
      CREATE TABLE weir_holds (outcome TEXT NOT NULL);
      CREATE TABLE weir_files (
        table_name TEXT NOT NULL, path TEXT NOT NULL, version TEXT NOT NULL, sha256 TEXT NOT NULL,
        PRIMARY KEY (table_name, path));
      CREATE TABLE weir_deliveries (
        delivery BIGINT PRIMARY KEY, table_name TEXT NOT NULL, path TEXT NOT NULL,
        batch TEXT NOT NULL, arrival BIGINT NOT NULL, sha256 TEXT NOT NULL, bytes BIGINT NOT NULL,
        raw TEXT NOT NULL, arrived_at TEXT NOT NULL, state TEXT NOT NULL, reason TEXT NOT NULL,
        changed_at TEXT NOT NULL, release BIGINT, delivered BIGINT, loaded BIGINT,
        quarantined BIGINT, waiting BIGINT);
      CREATE INDEX weir_deliveries_by_number ON weir_deliveries (table_name, delivery);
      CREATE INDEX weir_deliveries_by_arrival ON weir_deliveries (arrival);
      CREATE INDEX weir_deliveries_waiting ON weir_deliveries (table_name) WHERE waiting > 0;
      CREATE INDEX weir_deliveries_by_state ON weir_deliveries (state, table_name);
      CREATE INDEX weir_deliveries_by_path ON weir_deliveries (table_name, path);
      CREATE TABLE weir_manifest_files (
        path TEXT PRIMARY KEY, version TEXT NOT NULL, sha256 TEXT NOT NULL, raw TEXT NOT NULL);
      CREATE TABLE weir_manifests (
        delivery BIGINT PRIMARY KEY, path TEXT NOT NULL, version TEXT NOT NULL,
        sha256 TEXT NOT NULL, raw TEXT NOT NULL, row_count BIGINT, watermark TEXT,
        confirmed INTEGER NOT NULL);
      CREATE TABLE weir_cursors (table_name TEXT PRIMARY KEY, place TEXT NOT NULL);
      CREATE TABLE weir_stalls (table_name TEXT PRIMARY KEY, outcome TEXT NOT NULL);
      CREATE TABLE weir_outcomes (
        run BIGINT NOT NULL, place BIGINT NOT NULL, table_name TEXT NOT NULL, delivery BIGINT,
        outcome TEXT NOT NULL, PRIMARY KEY (run, place));
      CREATE INDEX weir_outcomes_by_delivery ON weir_outcomes (table_name, delivery, run);
      CREATE TABLE weir_sensitive (table_name TEXT NOT NULL, column_name TEXT NOT NULL);
      CREATE TABLE weir_runs (run BIGINT PRIMARY KEY, summary TEXT NOT NULL, rest TEXT NOT NULL);
      CREATE TABLE weir_digests (
        table_name TEXT NOT NULL, run BIGINT NOT NULL, delivery BIGINT NOT NULL, day TEXT NOT NULL,
        passed BIGINT NOT NULL, blocking BIGINT NOT NULL, checks BIGINT NOT NULL,
        digest TEXT NOT NULL,
        PRIMARY KEY (table_name, run, delivery));
      CREATE INDEX weir_digests_by_delivery ON weir_digests (table_name, delivery, run);
      CREATE INDEX weir_digests_by_day ON weir_digests (day, passed, blocking, checks);
      CREATE TABLE weir_totals (
        table_name TEXT NOT NULL, total TEXT NOT NULL, amount BIGINT NOT NULL,
        PRIMARY KEY (table_name, total));
      CREATE TABLE weir_surveys (
        table_name TEXT PRIMARY KEY, release BIGINT NOT NULL, secrecy TEXT NOT NULL,
        survey TEXT NOT NULL);
      CREATE TABLE weir_baselines (
        table_name TEXT NOT NULL, gauge TEXT NOT NULL, delivery BIGINT NOT NULL,
        release BIGINT NOT NULL, measurement TEXT NOT NULL,
        PRIMARY KEY (table_name, gauge, delivery, release));
      CREATE TABLE weir_channels (channel TEXT PRIMARY KEY, memory TEXT NOT NULL);
      CREATE TABLE weir_outbox (
        message BIGINT PRIMARY KEY, channel TEXT NOT NULL, queued_at TEXT NOT NULL,
        body TEXT NOT NULL)\
      """;

  /**
   * These are the tables of Iceberg's JDBC catalog. Iceberg itself would not create them if any
   * other schema of the database had them.
   */
  private static final String ICEBERG_TABLES =
      """
      CREATE TABLE IF NOT EXISTS iceberg_tables (
        catalog_name VARCHAR(255) NOT NULL, table_namespace VARCHAR(255) NOT NULL,
        table_name VARCHAR(255) NOT NULL, metadata_location VARCHAR(1000),
        previous_metadata_location VARCHAR(1000), iceberg_type VARCHAR(5),
        PRIMARY KEY (catalog_name, table_namespace, table_name));
      CREATE TABLE IF NOT EXISTS iceberg_namespace_properties (
        catalog_name VARCHAR(255) NOT NULL, namespace VARCHAR(255) NOT NULL,
        property_key VARCHAR(255), property_value VARCHAR(1000),
        PRIMARY KEY (catalog_name, namespace, property_key));
      """;

  private CatalogSchema() {}

  static boolean exists(CatalogDatabase database) {
    return database.number(database.backend().tablesNamed(), "weir_lake") > 0;
  }

  /** Creates the tables within a transaction. Returns false if another process was first. */
  static boolean create(CatalogDatabase database, String root) {
    database.number(database.backend().lockOut());
    if (exists(database)) {
      return false;
    }
    createMissing(database);
    database.insert("weir_lake", FORMAT_VERSION, UUID.randomUUID().toString(), root);
    return true;
  }

  /** Creates the tables and indexes that are not there, within a transaction. */
  static void createMissing(CatalogDatabase database) {
    List<String> first = List.of((ICEBERG_TABLES + inDialect(TABLES, database)).split(";", -1));
    for (String sql : Sql.concat(first, new CatalogMigration(database).statements())) {
      database.update(
          sql.replace(" TABLE weir_", " TABLE IF NOT EXISTS weir_")
              .replace(" INDEX weir_", " INDEX IF NOT EXISTS weir_"));
    }
    if (database.number("SELECT count(*) FROM weir_lock") == 0) {
      database.insert("weir_lock", "", 0, 0, "", 0);
    }
  }

  static String inDialect(String tables, CatalogDatabase database) {
    return tables.replace(" TEXT", " " + database.backend().text());
  }

  static long version(CatalogDatabase database) {
    return database.only("SELECT format_version FROM weir_lake", row -> row.getLong(1));
  }

  static String id(CatalogDatabase database) {
    return database.only("SELECT id FROM weir_lake", row -> row.getString(1));
  }

  static String root(CatalogDatabase database) {
    return database.only("SELECT root FROM weir_lake", row -> row.getString(1));
  }

  static void setRoot(CatalogDatabase database, String root) {
    database.update("UPDATE weir_lake SET root = ?", root);
  }

  /** Refuses a lake that this code would misread. */
  static void verifyVersion(CatalogDatabase database, String root) {
    verifyVersion(version(database), "The lake at " + root);
  }

  static void verifyVersion(long version, String subject) {
    if (version > FORMAT_VERSION) {
      throw WeirException.couldNotRun(
          "%s has format version %s, and this Weir reads versions up to %s. Use a newer Weir."
              .formatted(subject, version, FORMAT_VERSION));
    }
  }
}
