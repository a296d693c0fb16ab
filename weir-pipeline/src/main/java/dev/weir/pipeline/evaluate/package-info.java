/**
 * Step 3: carries out a plan on an engine, and gives a candidate release of staged files and
 * verdicts.
 */
package dev.weir.pipeline.evaluate;
