/** Holds what JSON, XML and messages share, whose records name their own values. */
package dev.weir.formats.keyed;
