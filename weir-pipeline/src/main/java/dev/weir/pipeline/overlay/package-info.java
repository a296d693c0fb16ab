/**
 * Describes what a run and a replay would publish, once they have run on an overlay of the lake.
 */
package dev.weir.pipeline.overlay;
