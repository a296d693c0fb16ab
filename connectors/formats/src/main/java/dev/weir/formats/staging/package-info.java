/** Writes the records of text formats to a Parquet file, for the engine to read. */
package dev.weir.formats.staging;
