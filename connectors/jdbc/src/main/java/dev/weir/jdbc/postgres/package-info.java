/** Reads PostgreSQL, and finds the rows that were committed since the last read. */
package dev.weir.jdbc.postgres;
