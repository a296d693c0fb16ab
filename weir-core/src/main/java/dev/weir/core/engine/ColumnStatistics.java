package dev.weir.core.engine;

import org.jspecify.annotations.Nullable;

/**
 * What the footers of Parquet files say of one column in all their rows.
 *
 * @param low no value is below it; null if unknown. A Long, BigDecimal or LocalDateTime.
 * @param high no value is above it, likewise
 */
public record ColumnStatistics(
    long rows, long nulls, @Nullable Object low, @Nullable Object high) {}
