package dev.weir.entities;

import dev.weir.core.config.Node;
import dev.weir.entities.values.DateNormaliser;
import dev.weir.entities.values.EncodedColumn;
import dev.weir.entities.values.NormalisedColumns;
import dev.weir.entities.values.PlaceholderValues;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/** Picks, for one column, the record whose value stands for each entity. */
final class GoldenValuePicker {
  static final int NONE = -1;

  private final EncodedColumn raw;

  /** Here spellings of one value are equal, and a placeholder is missing. */
  private final EncodedColumn meant;

  /** In some columns an apparent placeholder may be real, as NA is among countries. */
  private final boolean keepsPlaceholders;

  private final IntToDoubleFunction rank;

  private GoldenValuePicker(
      RecordPool pool, NormalisedColumns values, EncodedColumn raw, GoldenRule rule) {
    this.raw = raw;
    this.keepsPlaceholders = values.kind(raw).isGeneric();
    this.meant =
        keepsPlaceholders
            ? raw.map(
                value ->
                    PlaceholderValues.isBlank(value) ? "" : value.strip().toLowerCase(Locale.ROOT))
            : values.normalised(raw);
    this.rank =
        switch (rule.choice()) {
          case MOST_FREQUENT -> record -> 0;
          case LONGEST -> record -> raw.get(record).strip().length();
          case LATEST -> latest(pool, rule.operands().get(0));
          case SOURCE -> bySource(pool, rule.operands());
        };
  }

  /** Returns a picker for each of the pool's columns. */
  static List<GoldenValuePicker> of(RecordPool pool, NormalisedColumns values, EntityRules rules) {
    Map<String, GoldenRule> chosen = new HashMap<>();
    for (Map.Entry<Node, GoldenRule> rule : rules.golden().entrySet()) {
      Node name = rule.getKey();
      boolean isDefault = name.text().equals(EntityRules.OTHERS);
      chosen.put(isDefault ? EntityRules.OTHERS : pool.column(name).name(), rule.getValue());
    }
    GoldenRule others = chosen.getOrDefault(EntityRules.OTHERS, GoldenRule.DEFAULT);
    return pool.columns.stream()
        .map(
            column ->
                new GoldenValuePicker(
                    pool, values, column, chosen.getOrDefault(column.name(), others)))
        .toList();
  }

  private static IntToDoubleFunction latest(RecordPool pool, Node name) {
    EncodedColumn column = pool.column(name);
    double[] moments = DateNormaliser.moments(column.values());
    if (moments.length > 0 && Arrays.stream(moments).noneMatch(Double::isFinite)) {
      throw name.error(
          "'" + column.name() + "' holds no dates, times or numbers to tell the latest by.");
    }
    return record ->
        column.codes()[record] == EncodedColumn.MISSING
            ? Double.NEGATIVE_INFINITY
            : moments[column.codes()[record]];
  }

  private static IntToDoubleFunction bySource(RecordPool pool, List<Node> best) {
    List<String> order = best.stream().map(Node::text).toList();
    return record ->
        order.contains(pool.sources.get(record))
            ? -order.indexOf(pool.sources.get(record))
            : -order.size();
  }

  /** Picks among an entity's records, in rising order. It is {@link #NONE} if none has a value. */
  int pick(int[] members) {
    Map<Integer, Integer> meanings = new HashMap<>();
    Map<Integer, Integer> spellings = new HashMap<>();
    for (int record : members) {
      meanings.merge(meant.codes()[record], 1, Integer::sum);
      spellings.merge(raw.codes()[record], 1, Integer::sum);
    }
    Comparator<Integer> better =
        Comparator.<Integer, Boolean>comparing(
                record -> meant.codes()[record] != EncodedColumn.MISSING)
            .thenComparingDouble(rank::applyAsDouble)
            .thenComparingInt(record -> meanings.getOrDefault(meant.codes()[record], 0))
            .thenComparingInt(record -> spellings.getOrDefault(raw.codes()[record], 0))
            .thenComparingInt(record -> meant.get(record).length());
    int best = NONE;
    for (int record : members) {
      boolean hasValue = (keepsPlaceholders ? raw : meant).codes()[record] != EncodedColumn.MISSING;
      best = hasValue && (best == NONE || better.compare(record, best) > 0) ? record : best;
    }
    return best;
  }
}
