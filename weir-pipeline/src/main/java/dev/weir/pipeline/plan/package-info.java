/**
 * Step 2: decides which delivery each file is, where it belongs, and what to load, build and judge
 * in which order. It uses no engine and no disk.
 */
package dev.weir.pipeline.plan;
