package dev.weir.entities;

import dev.weir.core.config.Node;
import dev.weir.entities.values.Column;
import dev.weir.entities.values.Dates;
import dev.weir.entities.values.Placeholders;
import dev.weir.entities.values.Values;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/** Picks, for one column, the record whose value stands for each entity. */
final class Golden {
  static final int NONE = -1;

  private final Column raw;

  /** Equal where two values are spellings of one, and missing for a placeholder. */
  private final Column meant;

  /** Whether what looks like a placeholder may be real, as NA is among countries. */
  private final boolean keepsPlaceholders;

  private final IntToDoubleFunction rank;

  private Golden(Pool pool, Values values, Column raw, GoldenRule rule) {
    this.raw = raw;
    this.keepsPlaceholders = values.kind(raw).isGeneric();
    this.meant =
        keepsPlaceholders
            ? raw.map(
                value -> Placeholders.isBlank(value) ? "" : value.strip().toLowerCase(Locale.ROOT))
            : values.normalised(raw);
    this.rank =
        switch (rule.choice()) {
          case MOST_FREQUENT -> record -> 0;
          case LONGEST -> record -> raw.get(record).strip().length();
          case LATEST -> latest(pool, rule.operands().get(0));
          case SOURCE -> bySource(pool, rule.operands());
        };
  }

  /** One for each of the pool's columns. */
  static List<Golden> of(Pool pool, Values values, Rules rules) {
    Map<String, GoldenRule> chosen = new HashMap<>();
    rules
        .golden()
        .forEach(
            (name, rule) ->
                chosen.put(
                    name.text().equals(Rules.OTHERS) ? Rules.OTHERS : pool.column(name).name(),
                    rule));
    GoldenRule others = chosen.getOrDefault(Rules.OTHERS, GoldenRule.DEFAULT);
    return pool.columns.stream()
        .map(column -> new Golden(pool, values, column, chosen.getOrDefault(column.name(), others)))
        .toList();
  }

  private static IntToDoubleFunction latest(Pool pool, Node name) {
    Column column = pool.column(name);
    double[] moments = Dates.moments(column.values());
    if (moments.length > 0 && Arrays.stream(moments).noneMatch(Double::isFinite)) {
      throw name.error(
          "'" + column.name() + "' holds no dates, times or numbers to tell the latest by.");
    }
    return record ->
        column.codes()[record] == Column.MISSING
            ? Double.NEGATIVE_INFINITY
            : moments[column.codes()[record]];
  }

  private static IntToDoubleFunction bySource(Pool pool, List<Node> best) {
    List<String> order = best.stream().map(Node::text).toList();
    return record ->
        order.contains(pool.sources.get(record))
            ? -order.indexOf(pool.sources.get(record))
            : -order.size();
  }

  /** One of an entity's records, in rising order, or {@link #NONE} if none has a value. */
  int pick(int[] members) {
    Map<Integer, Integer> meanings = new HashMap<>();
    Map<Integer, Integer> spellings = new HashMap<>();
    for (int record : members) {
      meanings.merge(meant.codes()[record], 1, Integer::sum);
      spellings.merge(raw.codes()[record], 1, Integer::sum);
    }
    Comparator<Integer> better =
        Comparator.<Integer, Boolean>comparing(record -> meant.codes()[record] != Column.MISSING)
            .thenComparingDouble(rank::applyAsDouble)
            .thenComparingInt(record -> meanings.getOrDefault(meant.codes()[record], 0))
            .thenComparingInt(record -> spellings.getOrDefault(raw.codes()[record], 0))
            .thenComparingInt(record -> meant.get(record).length());
    int best = NONE;
    for (int record : members) {
      boolean hasValue = (keepsPlaceholders ? raw : meant).codes()[record] != Column.MISSING;
      best = hasValue && (best == NONE || better.compare(record, best) > 0) ? record : best;
    }
    return best;
  }
}
