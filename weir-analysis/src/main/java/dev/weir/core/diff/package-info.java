/** Compares the columns and rows of two datasets, and asserts on them in tests. */
package dev.weir.core.diff;
