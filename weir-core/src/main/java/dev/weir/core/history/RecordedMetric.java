package dev.weir.core.history;

import java.util.Map;

/**
 * A metric in one delivery or build. It may be of a sensitive column, so no report shows it.
 *
 * @param day in ISO 8601
 * @param values by group
 */
public record RecordedMetric(String day, Map<String, Double> values) {}
