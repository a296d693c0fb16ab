/** Writes, reads and compares the files that hold a database's rows. */
package dev.weir.jdbc.file;
