package dev.weir.core.engine;

import dev.weir.core.sql.Relation;

/** Holds rows that {@link Engine#materialize} has fixed, and their number. */
public record Materialized(Relation rows, long count) {}
