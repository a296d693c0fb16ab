/** Describes how a planned run would change each table, for {@code weir plan}. */
package dev.weir.pipeline.changes;
