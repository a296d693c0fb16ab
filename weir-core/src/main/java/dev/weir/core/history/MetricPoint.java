package dev.weir.core.history;

import java.time.LocalDate;

/** One earlier value of a metric. */
public record MetricPoint(LocalDate day, double value) {}
