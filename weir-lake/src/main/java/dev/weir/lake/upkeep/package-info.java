/** Expires old releases, and relocates a lake that was moved. */
package dev.weir.lake.upkeep;
