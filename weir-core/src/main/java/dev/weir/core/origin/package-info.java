/**
 * Declares the kinds of {@code from} that connectors and products implement, and the {@code load}
 * settings of a contract.
 */
package dev.weir.core.origin;
