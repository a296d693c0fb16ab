/** Turns a raw copy into the rows of a table, as its contract asks. */
package dev.weir.kafka.rows;
