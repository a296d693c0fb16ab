/** Reads the dates, times, numbers and words in the path of a file. */
package dev.weir.pipeline.plan.path;
