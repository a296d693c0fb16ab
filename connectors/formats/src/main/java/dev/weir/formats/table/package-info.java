/**
 * Tells a table's rows from what surrounds them: further header rows, totals, notes and other
 * tables. It compares each line with the rows, and knows nothing of how lines are split.
 */
package dev.weir.formats.table;
