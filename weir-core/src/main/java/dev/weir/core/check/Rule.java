package dev.weir.core.check;

import dev.weir.core.lineage.ColumnName;
import dev.weir.core.plan.Metric;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Says what to measure and how to judge it, once a check is bound to data. */
public sealed interface Rule {
  /**
   * Judges rows one by one.
   *
   * @param rows the batch, perhaps with helper columns
   * @param included whether a row passes the check's {@code where}
   * @param judged whether an included row is judged; never null
   * @param accepted whether a judged row passes; null counts as false
   * @param shown what samples show of a row
   * @param shortcut a cheaper count of the failing rows, if there is one
   */
  record PerRow(
      Relation rows,
      Expr included,
      Expr judged,
      Expr accepted,
      List<Select.Item> shown,
      @Nullable Metric shortcut)
      implements Rule {
    /** The result is never null. Excluded rows are not evaluated, so a filter can guard a cast. */
    public Expr fails() {
      return Sql.ifElse(included, Sql.and(judged, Sql.not(accepted.isTrue())), Sql.FALSE);
    }

    public PerRow countedBy(Metric failures) {
      return new PerRow(rows, included, judged, accepted, shown, failures);
    }
  }

  /** Judges measured values; under {@code by}, once for each group. */
  record Measure(
      List<Metric> metrics, Function<Measured, Observation> judge, @Nullable Metric population)
      implements Rule {
    /** Takes its groups from the batch, and not from a {@code population}. */
    public Measure(List<Metric> metrics, Function<Measured, Observation> judge) {
      this(metrics, judge, null);
    }
  }

  /**
   * Fails for each row that a query returns.
   *
   * @param sources the columns of tables that each of its columns comes from
   */
  record Query(Relation violations, Schema schema, Map<String, Set<ColumnName>> sources)
      implements Rule {}

  /** Gives the values of a check's metrics for one group. */
  interface Measured {
    @Nullable Object value(Metric metric);

    default long count(Metric metric) {
      return value(metric) instanceof Number number ? number.longValue() : 0;
    }
  }

  /**
   * Holds a measured value and whether it passed.
   *
   * @param telling whether the value could reveal a value of the column, which a count cannot
   * @param finding what to report instead of the value; it must hold no value from the data
   */
  record Observation(
      boolean passed, @Nullable Object value, boolean telling, @Nullable String finding) {
    public static Observation of(boolean passed, @Nullable Object value) {
      return new Observation(passed, value, true, null);
    }

    public static Observation harmless(boolean passed, @Nullable Object value) {
      return new Observation(passed, value, false, null);
    }

    public Observation saying(String text) {
      return new Observation(passed, value, telling, text);
    }
  }
}
