package dev.weir.lake.catalog;

import java.util.List;

/**
 * Takes a catalog from format 1 to format 2, which only adds tables. The first command that takes
 * the lake's lock migrates it. A command that only reads sees the new tables as empty temporary
 * ones, so it changes nothing.
 */
final class Migration {
  /** One CREATE TABLE statement each, without a semicolon. */
  private static final List<String> ADDED_TABLES =
      List.of(
          Identities.CONTENTS,
          Identities.FILE_TIMES,
          Identities.CORRECTIONS,
          Identities.PARTS,
          """
          CREATE TABLE weir_spellings (
            table_name TEXT NOT NULL, release BIGINT NOT NULL, place BIGINT NOT NULL,
            delivery BIGINT NOT NULL, memory TEXT NOT NULL, PRIMARY KEY (table_name, release, place))\
          """,
          """
          CREATE TABLE weir_bases (
            table_name TEXT NOT NULL, release BIGINT NOT NULL, bases TEXT NOT NULL,
            PRIMARY KEY (table_name, release))\
          """,
          "CREATE TABLE weir_moments (delivery BIGINT PRIMARY KEY, moment TEXT NOT NULL)",
          """
          CREATE TABLE weir_removed_rows (
            table_name TEXT NOT NULL, noted_with BIGINT NOT NULL, delivery BIGINT NOT NULL,
            first_row BIGINT NOT NULL, row_ranges TEXT NOT NULL,
            PRIMARY KEY (table_name, noted_with, delivery, first_row))\
          """,
          """
          CREATE TABLE weir_checksums (
            path TEXT PRIMARY KEY, bytes BIGINT NOT NULL, crc32c TEXT NOT NULL,
            recorded_at BIGINT NOT NULL)\
          """,
          """
          CREATE TABLE weir_damage (
            table_name TEXT PRIMARY KEY, path TEXT NOT NULL, finding TEXT NOT NULL,
            repair TEXT NOT NULL)\
          """,
          """
          CREATE TABLE weir_markings (
            table_name TEXT NOT NULL, column_name TEXT NOT NULL, marking TEXT NOT NULL)\
          """,
          """
          CREATE TABLE weir_lineage (
            table_name TEXT NOT NULL, column_name TEXT NOT NULL, source_table TEXT NOT NULL,
            source_column TEXT NOT NULL)\
          """);

  private static final String CREATE = "CREATE TABLE ";

  private Migration() {}

  static boolean isDue(Database database) {
    return Layout.exists(database) && Layout.version(database) == 1;
  }

  /** Call it in a transaction. */
  static void apply(Database database) {
    ADDED_TABLES.forEach(table -> database.update(Layout.inDialect(table, database)));
    database.update("UPDATE weir_lake SET format_version = 2");
  }

  static void createTemporaryTables(Database database) {
    ADDED_TABLES.forEach(
        table ->
            database.update(
                Layout.inDialect(table, database).replace(CREATE, "CREATE TEMPORARY TABLE ")));
  }

  /** SQLite and PostgreSQL both look for a name among the temporary tables first. */
  static void dropTemporaryTables(Database database) {
    ADDED_TABLES.forEach(
        table ->
            database.update("DROP TABLE " + table.substring(CREATE.length()).split(" ", 2)[0]));
  }
}
