package dev.weir.analysis.profile;

import dev.weir.core.Json;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.ValueOrder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.List;

/** Suggests bounds that later data should keep, and that a wrong sign or unit would break. */
final class RangeSuggester {
  private static final int FEW_VALUES = 100;
  private static final int LEAST_VALUES = 10;
  private static final int LEAST_YEARS = 10;

  /** A tail is long if it reaches this many times further from the mean than the other one. */
  private static final double LONG_TAIL = 3;

  private static final double WILD_TAIL = 100;

  private static final String NEVER_NEGATIVE =
      "amount|price|cost|total|fee|tax|discount|qty|quantity|count|age|weight|height|length|size|distance|duration|population|rating|цена|сумма|количество";
  private static final String GROWING =
      "year|epoch|timestamp|ts|time|date|at|seq|sequence|offset|version|cumulative";

  private RangeSuggester() {}

  static List<DraftCheck> of(ProfiledTable profiled, ProfiledTable.Column column) {
    Object min = column.profile().min();
    Object max = column.profile().max();
    if (min == null || max == null) {
      return List.of();
    }
    if (column.type().isTime()) {
      return earliest(year(min), year(max));
    }
    Double mean = column.profile().mean();
    if (mean == null
        || column.words().isIdentifier()
        || column.words().endsIn(GROWING)
        || column.distinct() < 2) {
      return List.of();
    }
    // NaN fails every range.
    boolean hasNaN =
        column.type().isFloating()
            && column.profile().nulls() > 0
            && profiled.count(Sql.call(Fn.IS_NAN, column.value())) > 0;
    return hasNaN ? List.of() : numbers(column, (Number) min, (Number) max, mean);
  }

  private static int year(Object time) {
    return ValueOrder.instant(time).atOffset(ZoneOffset.UTC).getYear();
  }

  /** Later data is later, so there is no upper bound. */
  private static List<DraftCheck> earliest(int first, int last) {
    long year = (long) first - Math.max(LEAST_YEARS, (long) last - first);
    String check = "between: {min: " + year / LEAST_YEARS * LEAST_YEARS + "-01-01}";
    return year < 1000 || last > 9999
        ? List.of()
        : List.of(DraftCheck.of(check, true, "the earliest seen is in " + first));
  }

  private static List<DraftCheck> numbers(
      ProfiledTable.Column column, Number min, Number max, double mean) {
    double low = min.doubleValue();
    double high = max.doubleValue();
    double size = Math.max(Math.abs(low), Math.abs(high));
    double room = Math.max(high - low, size / 2) * (column.values() < FEW_VALUES ? 5 : 2);
    boolean tailUp = high - mean > LONG_TAIL * (mean - low);
    boolean tailDown = mean - low > LONG_TAIL * (high - mean);
    boolean keepsSign =
        low >= 0 && (column.type().isInteger() || tailUp || column.words().has(NEVER_NEGATIVE));
    double from = keepsSign ? 0 : low - room * (tailDown ? 5 : 1);
    double to = high + room * (tailUp ? 5 : 1);
    int degrees =
        column.words().endsIn("lat|latitude")
            ? 90
            : column.words().endsIn("lon|lng|longitude") ? 180 : 0;
    if (size <= degrees) {
      from = -degrees;
      to = degrees;
    }
    if (!Double.isFinite(to - from) || size == 0) {
      return List.of();
    }
    String bounds =
        size <= degrees
            ? -degrees + ", max: " + degrees
            : round(from, RoundingMode.FLOOR) + ", max: " + round(to, RoundingMode.CEILING);
    // A sample says little of how far a tail goes if it is small, or if one value dwarfs the rest.
    double reach = Math.max(high - mean, mean - low) / Math.min(high - mean, mean - low);
    boolean sure =
        size <= degrees
            ? column.values() >= LEAST_VALUES
            : column.values() >= (tailUp || tailDown ? FEW_VALUES : 2 * LEAST_VALUES)
                && reach < WILD_TAIL;
    String seen = "seen: " + Json.text(min) + " to " + Json.text(max);
    DraftCheck range = DraftCheck.of("between: {min: " + bounds + "}", sure, seen);
    boolean signIsSure =
        low >= 0 && column.values() >= LEAST_VALUES && column.words().has(NEVER_NEGATIVE);
    return !sure && signIsSure
        ? List.of(DraftCheck.of("between: {min: 0}", true, ""), range)
        : List.of(range);
  }

  private static String round(double bound, RoundingMode outward) {
    BigDecimal round =
        BigDecimal.valueOf(bound).round(new MathContext(1, outward)).stripTrailingZeros();
    return Math.abs(round.scale()) > Type.MAX_PRECISION / 2
        ? round.toString()
        : round.toPlainString();
  }
}
