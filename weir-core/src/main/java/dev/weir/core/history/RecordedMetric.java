package dev.weir.core.history;

import java.util.Map;

/**
 * Holds a metric of one delivery or build. It may be sensitive, so no report shows it.
 *
 * @param day in ISO 8601
 * @param values by group
 */
public record RecordedMetric(String day, Map<String, Double> values) {}
