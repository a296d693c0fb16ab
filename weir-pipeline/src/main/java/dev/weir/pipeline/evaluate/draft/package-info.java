/**
 * Holds tables as the release being made would leave them, with their quarantine, history and
 * violations.
 */
package dev.weir.pipeline.evaluate.draft;
