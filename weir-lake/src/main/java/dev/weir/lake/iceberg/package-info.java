/** Stages, publishes, reads, repairs and expires the lake's Iceberg tables. */
package dev.weir.lake.iceberg;
