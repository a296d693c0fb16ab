/**
 * Step 1: takes what is new from files, databases and topics, keeps a raw copy of it, and enters it
 * as a delivery.
 */
package dev.weir.pipeline.collect;
