/** Reads and writes the footers of Parquet files, with the format's own library and no engine. */
package dev.weir.core.parquet;
