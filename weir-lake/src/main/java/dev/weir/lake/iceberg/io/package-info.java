/** Reads and writes the tables' files, and verifies them by their checksums. */
package dev.weir.lake.iceberg.io;
