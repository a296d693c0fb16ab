package dev.weir.core.engine;

import org.jspecify.annotations.Nullable;

/**
 * Holds what the footers of Parquet files say of one column, over all their rows.
 *
 * @param low a Long, BigDecimal or LocalDateTime that no value is below, or null if unknown
 * @param high likewise, a bound that no value is above
 */
public record ColumnStatistics(
    long rows, long nulls, @Nullable Object low, @Nullable Object high) {}
