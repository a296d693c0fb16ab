/** Finds each delivered column's type and spelling, and converts its values without loss. */
package dev.weir.core.typing;
