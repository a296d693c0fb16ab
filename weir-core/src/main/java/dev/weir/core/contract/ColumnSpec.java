package dev.weir.core.contract;

import dev.weir.core.sql.Type;
import dev.weir.core.typing.Spelling;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a contract says of one column. What the contract leaves out is null.
 *
 * @param type null to use the published table's, or else the delivery's own
 */
public record ColumnSpec(
    String name,
    @Nullable String description,
    @Nullable Type type,
    @Nullable Spelling spelling,
    @Nullable Boolean sensitive) {}
