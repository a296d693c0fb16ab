package dev.weir.core.contract;

import dev.weir.core.config.Node;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A contract's {@code max_invalid}: a count of records, or a percentage of a delivery. */
public record InvalidLimit(BigDecimal amount, boolean isPercent) {
  public static final InvalidLimit NONE = new InvalidLimit(BigDecimal.ZERO, false);

  private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

  static InvalidLimit of(Node node) {
    Matcher parts = Pattern.compile("([0-9]+)|([0-9]+(?:\\.[0-9]+)?) ?%").matcher(node.text());
    if (!parts.matches()
        || (parts.group(2) != null && new BigDecimal(parts.group(2)).compareTo(HUNDRED) > 0)) {
      throw node.expected("a number of records such as 10, or a percentage such as 0.5%");
    }
    boolean isPercent = parts.group(2) != null;
    return new InvalidLimit(new BigDecimal(parts.group(isPercent ? 2 : 1)), isPercent);
  }

  public boolean allows(long invalid, long delivered) {
    return BigDecimal.valueOf(invalid)
            .compareTo(
                isPercent
                    ? amount.multiply(BigDecimal.valueOf(delivered)).movePointLeft(2)
                    : amount)
        <= 0;
  }

  @Override
  public String toString() {
    return amount.toPlainString() + (isPercent ? "%" : "");
  }
}
