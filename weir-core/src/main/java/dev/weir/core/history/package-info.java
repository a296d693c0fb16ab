/** Judges {@code anomaly} and {@code change} checks against the metrics of earlier deliveries. */
package dev.weir.core.history;
