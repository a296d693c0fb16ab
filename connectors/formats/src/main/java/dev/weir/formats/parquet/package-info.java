/** Verifies delivered Parquet files, and hands them to the engine. */
package dev.weir.formats.parquet;
