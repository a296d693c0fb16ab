/**
 * Runs the checks that need more than one batch: its history, its published rows, or the rows that
 * refer to it.
 */
package dev.weir.pipeline.evaluate.checks;
