/** The schedule that a contract's {@code due} gives, and when it expects the next delivery. */
package dev.weir.core.due;
