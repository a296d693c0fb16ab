package dev.weir.pipeline.overlay;

import java.util.Map;

/**
 * Describes the replay that changed contracts call for, as it would go after the planned run.
 *
 * @param reasons for each table to replay, a sentence that says why
 */
public record PlannedReplay(Map<String, String> reasons, PlannedRelease release) {}
