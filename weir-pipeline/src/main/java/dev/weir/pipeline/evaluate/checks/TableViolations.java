package dev.weir.pipeline.evaluate.checks;

import dev.weir.core.Fingerprint;
import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Margin;
import dev.weir.core.config.Node;
import dev.weir.core.engine.Engine;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.gate.FailureListener;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Says where and by how much a check of the whole table fails. Such a check finds an accepted
 * violation again with each later delivery, and this tells that violation from a new one.
 */
public final class TableViolations {
  /** Beyond so many rows of a query, one digest stands for all, so none of them may change. */
  private static final int MOST_ROWS = 20_000;

  /** Sums of doubles differ by this share with the order in which they are added. */
  private static final BigDecimal ROUNDING = new BigDecimal("1e-9");

  private TableViolations() {}

  /** Tells whether nothing is wrong in a new place, or more than it was. */
  static boolean areWithin(Map<String, BigDecimal> found, List<Map<String, BigDecimal>> accepted) {
    return found.entrySet().stream()
        .allMatch(
            one ->
                accepted.stream()
                    .anyMatch(
                        known ->
                            one.getValue()
                                    .compareTo(known.getOrDefault(one.getKey(), BigDecimal.ZERO))
                                <= 0));
  }

  /** Runs a query again, and counts the copies of each row that it finds. */
  static Optional<Map<String, BigDecimal>> ofQuery(
      Check check, CheckResult result, Engine engine, Consumer<FailureListener> judgeAgain) {
    Map<String, BigDecimal> copies = new TreeMap<>();
    LongAdder all = new LongAdder();
    boolean areMany = result.failedRows() > MOST_ROWS;
    judgeAgain.accept(
        new FailureListener() {
          @Override
          public boolean wants(Check other) {
            return other.name().equals(check.name());
          }

          @Override
          public void onFailures(Check other, FailedRows failures) {
            engine.query(
                failures.rows(),
                row -> {
                  String digest = digest(row.values());
                  if (areMany) {
                    // A sum is the same in any order of rows.
                    all.add(Long.parseLong(digest.replace("-", ""), 16));
                  } else {
                    copies.merge(digest, BigDecimal.ONE, BigDecimal::add);
                  }
                });
          }
        });
    if (all.sum() != 0) {
      copies.put(Long.toHexString(all.sum()), BigDecimal.valueOf(result.failedRows()));
    }
    return Optional.of(copies).filter(found -> !found.isEmpty());
  }

  /** Tells how far a measured value is off in each group, unless the result does not show that. */
  public static Optional<Map<String, BigDecimal>> ofValue(Check check, CheckResult result) {
    List<GroupResult> failed =
        result.groups().isEmpty()
            ? List.of(new GroupResult(Map.of(), false, null, result.observed()))
            : Lists.filter(result.groups(), group -> !group.passed());
    if (check.type().judges() != CheckType.Judges.RECONCILIATION
        || !result.hidden().isEmpty()
        || failed.size() >= CheckResult.MOST_GROUPS
        || check.mayReadClockInSql()) {
      return Optional.empty();
    }
    Map<String, BigDecimal> gaps = new TreeMap<>();
    for (GroupResult group : failed) {
      gaps(check, group.observed())
          .forEach((side, gap) -> gaps.put(digest(List.of(group.key(), side)), gap));
    }
    return Optional.of(gaps);
  }

  private static Map<String, BigDecimal> gaps(Check check, @Nullable Object observed) {
    if (observed instanceof Map<?, ?> both
        && isFinite(both.get("self"))
        && isFinite(both.get("other"))) {
      BigDecimal self = decimal(both.get("self"));
      BigDecimal other = decimal(both.get("other"));
      if (both.get("both") instanceof Number shared) {
        return Map.of(
            "above", self.subtract(decimal(shared)), "below", other.subtract(decimal(shared)));
      }
      Node within = check.args().written().get("within");
      Margin margin = within == null ? Margin.NONE : Margin.of(within);
      BigDecimal allowed =
          margin.isPercent()
              ? margin.amount().multiply(other.abs()).movePointLeft(2)
              : margin.amount();
      BigDecimal gap =
          self.subtract(other).abs().subtract(allowed).subtract(noise(both.get("other")));
      return Map.of(self.compareTo(other) > 0 ? "above" : "below", gap);
    }
    if (check.is("sql_value") && isFinite(observed)) {
      Bounds bounds = Bounds.of(check.args());
      BigDecimal value = decimal(observed);
      BigDecimal over = number(bounds.max()).map(value::subtract).orElse(BigDecimal.ZERO);
      BigDecimal under =
          number(bounds.min()).map(min -> min.subtract(value)).orElse(BigDecimal.ZERO);
      if (over.max(under).signum() > 0) {
        return Map.of(
            over.signum() > 0 ? "above" : "below", over.max(under).subtract(noise(observed)));
      }
    }
    return Map.of(Json.compact(observed), BigDecimal.ONE);
  }

  private static Optional<BigDecimal> number(@Nullable Node bound) {
    return Optional.ofNullable(bound).flatMap(Node::asNumber);
  }

  private static boolean isFinite(@Nullable Object value) {
    return value instanceof Number number && Double.isFinite(number.doubleValue());
  }

  private static BigDecimal decimal(@Nullable Object number) {
    return new BigDecimal(String.valueOf(number));
  }

  private static BigDecimal noise(@Nullable Object number) {
    return number instanceof Double ? decimal(number).abs().multiply(ROUNDING) : BigDecimal.ZERO;
  }

  private static String digest(List<? extends @Nullable Object> values) {
    return Fingerprint.of(values).substring(0, 16);
  }
}
