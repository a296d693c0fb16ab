/** Fetches schemas from a schema registry. */
package dev.weir.kafka.registry;
