/** Holds the SQL tree in which all logic is written once, and the base of its dialects. */
package dev.weir.core.sql;
