/** Reads ORC files. */
package dev.weir.formats.orc;
