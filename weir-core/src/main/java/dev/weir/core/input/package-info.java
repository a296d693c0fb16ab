/** Finds data files, and defines the formats that turn them into records. */
package dev.weir.core.input;
