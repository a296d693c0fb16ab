/**
 * Lets checks run inside a source database. A connector supplies the connection and an engine
 * supplies the SQL, and neither knows the other.
 */
package dev.weir.core.pushdown;
