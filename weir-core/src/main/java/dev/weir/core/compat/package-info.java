/** Holds the results of comparing two contracts, which weir-interop computes. */
package dev.weir.core.compat;
