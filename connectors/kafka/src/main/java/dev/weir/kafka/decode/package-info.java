/** Decodes Avro, Protobuf and JSON values by their registered schemas. */
package dev.weir.kafka.decode;
