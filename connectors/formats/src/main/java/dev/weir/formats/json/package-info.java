/** Reads JSON documents, JSON Lines, and JSON values in messages. */
package dev.weir.formats.json;
