/** Rebuilds the damaged files of a lake from its raw copies and its catalog. */
package dev.weir.pipeline.repair;
