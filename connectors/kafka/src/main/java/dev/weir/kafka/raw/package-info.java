/** Reads the messages of a raw copy, without decoding their values. */
package dev.weir.kafka.raw;
