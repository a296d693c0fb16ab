/**
 * Reads the lake for the steps: its published tables, its raw copies, and the snapshot for the
 * planner. It also tracks damaged tables.
 */
package dev.weir.pipeline.read;
