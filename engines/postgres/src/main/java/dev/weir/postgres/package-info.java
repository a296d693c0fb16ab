/** Runs checks inside PostgreSQL, and leaves to the embedded engine what that cannot compute. */
package dev.weir.postgres;
