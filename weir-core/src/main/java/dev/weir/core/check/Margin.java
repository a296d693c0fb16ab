package dev.weir.core.check;

import dev.weir.core.config.Node;
import dev.weir.core.sql.ValueOrder;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Holds an allowed difference: an amount, or a percentage of some whole. */
public record Margin(BigDecimal amount, boolean isPercent) {
  public static final Margin NONE = new Margin(BigDecimal.ZERO, false);
  public static final Margin ALL = new Margin(BigDecimal.valueOf(100), true);

  /** Sums of doubles differ by this much with the order in which they are added. */
  private static final BigDecimal ROUNDING = new BigDecimal("1e-9");

  public static Margin of(Node node) {
    Matcher parts = Pattern.compile("([0-9]{1,30}(?:\\.[0-9]{1,30})?) ?(%?)").matcher(node.text());
    if (!parts.matches()
        || (!parts.group(2).isEmpty() && Double.parseDouble(parts.group(1)) > 100)) {
      throw node.expected("a number such as 10, or a percentage such as 0.5%");
    }
    return new Margin(new BigDecimal(parts.group(1)), !parts.group(2).isEmpty());
  }

  public boolean allows(long part, long whole) {
    return allows(BigDecimal.valueOf(part), BigDecimal.valueOf(whole));
  }

  private boolean allows(BigDecimal part, BigDecimal whole) {
    return part.compareTo(isPercent ? amount.multiply(whole).movePointLeft(2) : amount) <= 0;
  }

  /** Tells whether another margin allows all that this one does, of any whole. */
  public boolean isWithin(Margin other) {
    return amount.signum() == 0
        || (isPercent == other.isPercent && amount.compareTo(other.amount) <= 0);
  }

  /** Tells whether a value is within this margin of the one expected. */
  public boolean spans(Number value, Number expected) {
    if (!Double.isFinite(value.doubleValue()) || !Double.isFinite(expected.doubleValue())) {
      return false;
    }
    BigDecimal whole = ValueOrder.decimal(expected).abs();
    BigDecimal noise =
        value instanceof Double || expected instanceof Double
            ? whole.multiply(ROUNDING)
            : BigDecimal.ZERO;
    return allows(
        ValueOrder.decimal(value).subtract(ValueOrder.decimal(expected)).abs().subtract(noise),
        whole);
  }

  @Override
  public String toString() {
    return amount.toPlainString() + (isPercent ? "%" : "");
  }
}
