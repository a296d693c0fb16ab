/** Reads XML documents. */
package dev.weir.formats.xml;
