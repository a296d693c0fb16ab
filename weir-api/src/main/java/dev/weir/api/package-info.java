/** Checks and compares data from Java. Start with {@link dev.weir.api.Weir}. */
package dev.weir.api;
