/**
 * Loads deliveries and waiting rows into drafts, and finds the delivery at fault when a check
 * fails.
 */
package dev.weir.pipeline.evaluate.delivery;
