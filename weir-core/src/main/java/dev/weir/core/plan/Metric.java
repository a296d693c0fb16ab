package dev.weir.core.plan;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import java.util.List;

/** Describes one value to measure: an aggregate over rows, for each group if there are any. */
public record Metric(Relation rows, List<Expr> groups, Expr aggregate) {}
