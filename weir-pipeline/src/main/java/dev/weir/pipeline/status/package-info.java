/** Answers {@code weir status} and {@code weir rows}, which take no lock and change nothing. */
package dev.weir.pipeline.status;
