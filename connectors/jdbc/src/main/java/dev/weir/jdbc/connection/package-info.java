/** Connects to a database, and ends calls that it does not answer. */
package dev.weir.jdbc.connection;
