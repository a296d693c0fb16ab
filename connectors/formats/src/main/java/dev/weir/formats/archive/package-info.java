/** Unpacks gzip, zstd and zip files, and tells what a file is from its bytes. */
package dev.weir.formats.archive;
