package dev.weir.core.builtin;

import dev.weir.core.config.Node;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says how far a metric may move: by an amount, or by a percentage of its earlier value. */
public record ChangeLimit(double amount, boolean isPercent, String text) {
  private static final Pattern FORM = Pattern.compile("([0-9]{1,30}(?:\\.[0-9]{1,30})?) ?(%?)");
  private static final double ROUNDING = 1e-9;

  static ChangeLimit of(Node node) {
    Matcher parts = FORM.matcher(node.text());
    if (!parts.matches()) {
      throw node.expected("an amount such as 100, or a percentage such as 20%");
    }
    return new ChangeLimit(
        Double.parseDouble(parts.group(1)), !parts.group(2).isEmpty(), node.text());
  }

  public double from(double before) {
    return (isPercent ? Math.abs(before) * amount / 100 : amount) * (1 + ROUNDING);
  }

  @Override
  public String toString() {
    return text;
  }
}
