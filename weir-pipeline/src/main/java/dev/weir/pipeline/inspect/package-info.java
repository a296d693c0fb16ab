/** Reads a lake for people: queries, the {@code quality} tables and the journal behind reports. */
package dev.weir.pipeline.inspect;
