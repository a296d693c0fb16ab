/**
 * Holds the results of checks, runs and tables. The lake stores these records as JSON, so their
 * components' names are part of its format.
 */
package dev.weir.core.result;
