/** Reads CSV: finds the separator and the header, splits records, and sets totals rows aside. */
package dev.weir.formats.csv;
