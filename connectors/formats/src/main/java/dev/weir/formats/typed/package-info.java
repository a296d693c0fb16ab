/** Holds what Avro, ORC and messages share, whose values have a schema. */
package dev.weir.formats.typed;
