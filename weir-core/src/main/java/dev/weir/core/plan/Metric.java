package dev.weir.core.plan;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import java.util.List;

/** One number, or other value, to measure: an aggregate over rows, for each group if any. */
public record Metric(Relation rows, List<Expr> groups, Expr aggregate) {}
