/** Unwraps the change events of Debezium, for files and for topics. */
package dev.weir.formats.debezium;
