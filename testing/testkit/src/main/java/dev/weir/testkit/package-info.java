/** Holds what tests share: a PostgreSQL server, and the kit that every engine must pass. */
package dev.weir.testkit;
