/** Reads text files of any encoding as UTF-8. */
package dev.weir.formats.text;
