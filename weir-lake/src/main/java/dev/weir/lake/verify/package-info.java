/** Checks every file of a lake against its checksum, and the catalog against the files. */
package dev.weir.lake.verify;
