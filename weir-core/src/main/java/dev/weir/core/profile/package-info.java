/** Holds the results of profiling data, which weir-analysis computes. */
package dev.weir.core.profile;
