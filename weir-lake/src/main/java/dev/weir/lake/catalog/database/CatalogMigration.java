package dev.weir.lake.catalog.database;

import dev.weir.lake.store.FolderPermissions;
import java.nio.file.Path;
import java.util.List;

/**
 * Takes a catalog from format 1 to format 2, which only adds tables. The first command that takes
 * the lake's lock migrates it. A command that only reads sees the new tables as empty temporary
 * ones, so it changes nothing.
 */
final class CatalogMigration {
  private static final String ADDED_TABLES =
      """
      CREATE TABLE weir_contents (
        delivery BIGINT PRIMARY KEY, sha256 TEXT NOT NULL, bytes BIGINT NOT NULL,
        ending TEXT NOT NULL);
      CREATE TABLE weir_file_times (delivery BIGINT PRIMARY KEY, modified TEXT NOT NULL);
      CREATE TABLE weir_corrections (delivery BIGINT PRIMARY KEY, corrects BIGINT NOT NULL);
      CREATE TABLE weir_parts (
        delivery BIGINT NOT NULL, part BIGINT NOT NULL, PRIMARY KEY (delivery, part));
      CREATE TABLE weir_spellings (
        table_name TEXT NOT NULL, release BIGINT NOT NULL, place BIGINT NOT NULL,
        delivery BIGINT NOT NULL, memory TEXT NOT NULL, PRIMARY KEY (table_name, release, place));
      CREATE TABLE weir_bases (
        table_name TEXT NOT NULL, release BIGINT NOT NULL, bases TEXT NOT NULL,
        PRIMARY KEY (table_name, release));
      CREATE TABLE weir_log (
        entry BIGINT PRIMARY KEY, id TEXT NOT NULL, pointers TEXT NOT NULL, lines TEXT NOT NULL);
      CREATE TABLE weir_contracts (
        table_name TEXT NOT NULL, as_of BIGINT NOT NULL, content TEXT NOT NULL,
        PRIMARY KEY (table_name, as_of));
      CREATE TABLE weir_clocks (release BIGINT PRIMARY KEY, moment TEXT NOT NULL);
      CREATE TABLE weir_spares (path TEXT PRIMARY KEY, content TEXT NOT NULL);
      CREATE TABLE weir_metadata (
        folder TEXT NOT NULL, part TEXT NOT NULL, content TEXT NOT NULL,
        PRIMARY KEY (folder, part));
      CREATE TABLE weir_row_digests (path TEXT PRIMARY KEY, digest TEXT NOT NULL);
      CREATE TABLE weir_lost_files (path TEXT PRIMARY KEY, release BIGINT NOT NULL);
      CREATE TABLE weir_moments (delivery BIGINT PRIMARY KEY, moment TEXT NOT NULL);
      CREATE TABLE weir_removed_rows (
        table_name TEXT NOT NULL, noted_with BIGINT NOT NULL, delivery BIGINT NOT NULL,
        first_row BIGINT NOT NULL, row_ranges TEXT NOT NULL,
        PRIMARY KEY (table_name, noted_with, delivery, first_row));
      CREATE TABLE weir_deletes (
        delivery BIGINT NOT NULL, as_of BIGINT NOT NULL, deleted BIGINT NOT NULL,
        PRIMARY KEY (delivery, as_of));
      CREATE TABLE weir_checksums (
        path TEXT PRIMARY KEY, bytes BIGINT NOT NULL, crc32c TEXT NOT NULL,
        recorded_at BIGINT NOT NULL);
      CREATE TABLE weir_damage (
        table_name TEXT PRIMARY KEY, path TEXT NOT NULL, finding TEXT NOT NULL,
        repair TEXT NOT NULL);
      CREATE TABLE weir_deadlines (table_name TEXT PRIMARY KEY, deadline TEXT NOT NULL);
      CREATE TABLE weir_generations (
        table_name TEXT NOT NULL, as_of BIGINT NOT NULL, generation BIGINT NOT NULL,
        last_run BIGINT NOT NULL, PRIMARY KEY (table_name, as_of));
      CREATE TABLE weir_decisions (
        id BIGINT PRIMARY KEY, kind TEXT NOT NULL, table_name TEXT, delivery BIGINT,
        decided_by TEXT NOT NULL, decided_at TEXT NOT NULL, reason TEXT NOT NULL, release BIGINT,
        details TEXT NOT NULL, terms TEXT NOT NULL);
      CREATE TABLE weir_erased_copies (
        raw TEXT PRIMARY KEY, table_name TEXT NOT NULL, sha256 TEXT NOT NULL,
        records BIGINT NOT NULL, to_delete TEXT NOT NULL);
      CREATE TABLE weir_erased_hashes (
        table_name TEXT NOT NULL, rule TEXT NOT NULL, hash TEXT NOT NULL,
        PRIMARY KEY (table_name, rule, hash));
      CREATE TABLE weir_erased_tables (
        table_name TEXT PRIMARY KEY, delivery BIGINT NOT NULL, contract TEXT NOT NULL);
      CREATE TABLE weir_markings (
        table_name TEXT NOT NULL, column_name TEXT NOT NULL, marking TEXT NOT NULL);
      CREATE TABLE weir_lineage (
        table_name TEXT NOT NULL, column_name TEXT NOT NULL, source_table TEXT NOT NULL,
        source_column TEXT NOT NULL)\
      """;

  private final CatalogDatabase database;
  private boolean hasTemporaryTables;

  CatalogMigration(CatalogDatabase database) {
    this.database = database;
  }

  boolean isDue() {
    return CatalogSchema.exists(database) && CatalogSchema.version(database) == 1;
  }

  /** Lets a command read a catalog of format 1 without changing it. */
  void prepareForReading() {
    hasTemporaryTables = isDue();
    if (hasTemporaryTables) {
      statements().forEach(sql -> database.update(sql.replace("CREATE", "CREATE TEMPORARY")));
    }
  }

  /** Tells whether another run has migrated since, so that the temporary tables hide real ones. */
  boolean isOvertaken() {
    return hasTemporaryTables && !isDue();
  }

  void applyIfDue(Lease lease, Path folder) {
    if (hasTemporaryTables) {
      // SQLite and PostgreSQL both look for a name among the temporary tables first.
      statements().forEach(sql -> database.update("DROP TABLE " + sql.strip().split(" ", 4)[2]));
      hasTemporaryTables = false;
    }
    if (isDue()) {
      FolderPermissions.closeIfOpenToAll(folder);
      lease.write(this::apply);
    }
  }

  private void apply() {
    statements().forEach(database::update);
    database.update("UPDATE weir_lake SET format_version = 2");
  }

  List<String> statements() {
    return List.of(CatalogSchema.inDialect(ADDED_TABLES, database).split(";", -1));
  }
}
