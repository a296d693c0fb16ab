/** Finds the rows that an operator erases, and removes them from all that the lake holds. */
package dev.weir.pipeline.erase;
