/** Implements {@code from: files}: lists the files of an inbox, and waits until they are whole. */
package dev.weir.formats.inbox;
