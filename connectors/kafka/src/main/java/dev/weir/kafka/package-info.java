/** Reads the {@code from: kafka} settings of a contract. */
package dev.weir.kafka;
