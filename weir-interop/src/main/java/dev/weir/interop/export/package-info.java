/** Writes a contract as an Avro schema, a JSON Schema or an ODCS contract. */
package dev.weir.interop.export;
