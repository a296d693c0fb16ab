/** Reads Avro container files, and Avro values in messages. */
package dev.weir.formats.avro;
