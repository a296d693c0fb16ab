/** Connects to the catalog in SQLite or PostgreSQL, ties it to one lake, migrates and locks it. */
package dev.weir.lake.catalog.database;
