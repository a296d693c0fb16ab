package dev.weir.core.check;

import dev.weir.core.config.Node;
import dev.weir.core.result.RowCounts;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says how many rows may fail a check. Where both limits are given, both must hold. */
public record Tolerance(@Nullable Double mostly, @Nullable Long maxFailures) {
  public static final Tolerance NONE = new Tolerance(null, null);

  public static final int QUARANTINE_PERCENT = 10;

  /** Reads {@code mostly}. */
  public static double share(Node node) {
    return node.asNumber()
        .map(BigDecimal::doubleValue)
        .filter(share -> share >= 0 && share <= 1)
        .orElseThrow(() -> node.expected("a share from 0 to 1, such as 0.99"));
  }

  public boolean isGiven() {
    return mostly != null || maxFailures != null;
  }

  public boolean allows(RowCounts rows, OnFail onFail) {
    if (rows.failed() == 0 || (onFail == OnFail.WAIT && !isGiven())) {
      return true;
    }
    if (!isGiven()) {
      return onFail == OnFail.QUARANTINE
          && rows.failed() * 100 <= rows.total() * QUARANTINE_PERCENT;
    }
    // The share is computed in doubles, as Great Expectations computes it.
    boolean enough =
        mostly == null || (double) (rows.judged() - rows.failed()) / rows.judged() >= mostly;
    return enough && (maxFailures == null || rows.failed() <= maxFailures);
  }

  boolean allowsNone(OnFail onFail) {
    return isGiven()
        ? (mostly != null && mostly == 1) || (maxFailures != null && maxFailures == 0)
        : !onFail.setsAside();
  }

  /** Tells whether failures within this limit are sure to be within another. */
  public boolean isWithin(OnFail onFail, Tolerance other, OnFail otherOnFail) {
    if (allowsNone(onFail) || other.allowsAll(otherOnFail)) {
      return true;
    }
    if (!other.isGiven()) {
      return otherOnFail == OnFail.QUARANTINE
          && (mostly != null
              ? mostly >= 1 - QUARANTINE_PERCENT / 100.0
              : !isGiven() && onFail == OnFail.QUARANTINE);
    }
    return (other.mostly == null || (mostly != null && mostly >= other.mostly))
        && (other.maxFailures == null || (maxFailures != null && maxFailures <= other.maxFailures));
  }

  private boolean allowsAll(OnFail onFail) {
    return isGiven()
        ? (mostly == null || mostly == 0) && (maxFailures == null || maxFailures == Long.MAX_VALUE)
        : onFail == OnFail.WAIT;
  }

  /** Names the limit, such as "mostly: 0.99", or returns an empty text if no row may fail. */
  public String describe(OnFail onFail) {
    if (!isGiven()) {
      return onFail == OnFail.QUARANTINE
          ? "the default limit of " + QUARANTINE_PERCENT + "% for quarantine"
          : "";
    }
    return Stream.of(
            mostly == null ? null : "mostly: " + mostly,
            maxFailures == null ? null : "max_failures: " + maxFailures)
        .filter(Objects::nonNull)
        .collect(Collectors.joining(" and "));
  }
}
