/** Holds what {@code weir plan} finds: how each table would change. */
package dev.weir.core.change;
