/** Runs the tests in contracts on given rows, with no lake and no source. */
package dev.weir.pipeline.unittest;
