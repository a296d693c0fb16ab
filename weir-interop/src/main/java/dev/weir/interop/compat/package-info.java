/** Judges whether two versions of a contract accept each other's data. */
package dev.weir.interop.compat;
