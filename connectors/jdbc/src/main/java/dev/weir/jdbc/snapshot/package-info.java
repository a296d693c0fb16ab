/** Reads a consistent snapshot of any database through JDBC. */
package dev.weir.jdbc.snapshot;
