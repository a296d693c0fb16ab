package dev.weir.core.history;

import java.time.LocalDate;

/** Holds one earlier value of a metric. */
record MetricPoint(LocalDate day, double value) {}
