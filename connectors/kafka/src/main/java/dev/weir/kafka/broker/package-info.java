/** Talks to the broker, and copies each range of messages into a raw file. */
package dev.weir.kafka.broker;
