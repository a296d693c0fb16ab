/** Runs the SQL tree on DuckDB, the embedded engine. */
package dev.weir.duckdb;
