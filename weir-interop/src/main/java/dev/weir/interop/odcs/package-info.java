/** Reads contracts in the Open Data Contract Standard (ODCS) as Weir's own. */
package dev.weir.interop.odcs;
